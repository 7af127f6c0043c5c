package etag_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/etag"
)

const (
	goesOn    = http.StatusOK
	unchanged = http.StatusNotModified
	malformed = http.StatusBadRequest
	stale     = http.StatusPreconditionFailed
)

func verdict(t *testing.T, method string, header http.Header, required bool, current etag.Tag) int {
	t.Helper()
	conditions, err := etag.Parse(&http.Request{Method: method, Header: header})
	if err == nil {
		conditions.Required = required
		err = conditions.Check(current)
	}
	if err == nil {
		return goesOn
	}
	var refusal *etag.Error
	require.ErrorAs(t, err, &refusal)
	require.NotEmpty(t, refusal.Detail)
	return refusal.Status
}

func TestTagIsStrongOpaqueAndBelongsToOneVersionOfOneResource(t *testing.T) {
	seen := map[etag.Tag]bool{}
	for _, identity := range []string{"", "1", "11", "1 1", `secret "name"`, "\n"} {
		for _, version := range []int64{0, 1, 2, 11, 111} {
			tag := etag.New(identity, version)
			assert.Regexp(t, `^"[0-9a-f]{24}"$`, tag)
			assert.Equal(t, tag, etag.New(identity, version))
			assert.False(t, seen[tag], "%q at version %d has another's tag", identity, version)
			seen[tag] = true
		}
	}
}

// The first four rows are the table of RFC 9110 §8.8.3.2.
func TestIfMatchComparesStronglyAndIfNoneMatchWeakly(t *testing.T) {
	for _, c := range []struct {
		lines        []string
		current      etag.Tag
		strong, weak bool
	}{
		{[]string{`W/"1"`}, `W/"1"`, false, true},
		{[]string{`W/"1"`}, `W/"2"`, false, false},
		{[]string{`W/"1"`}, `"1"`, false, true},
		{[]string{`"1"`}, `"1"`, true, true},
		{[]string{`"1"`}, `W/"1"`, false, true},
		{[]string{`"a"`}, `"A"`, false, false},
		{[]string{`""`}, `""`, true, true},
		{[]string{"\"\xe9\\\""}, "\"\xe9\\\"", true, true},
		{[]string{`"0", W/"1" ,` + "\t" + `"1"`}, `"1"`, true, true},
		{[]string{`"0"`, `"1"`, `"2"`}, `"1"`, true, true},
		{[]string{`, "0",, "1",`, ""}, `"1"`, true, true},
		{[]string{`"0", "1,2"`}, `"1,2"`, true, true},
		{[]string{`"1,2"`}, `"1"`, false, false},
		{[]string{`*`}, `W/"1"`, true, true},
		{[]string{`"*"`}, `"1"`, false, false},
		{[]string{`*`}, "", false, false},
		{[]string{`""`}, "", false, false},
	} {
		t.Run(fmt.Sprint(c.lines, " against ", c.current), func(t *testing.T) {
			pick := func(matches bool, yes, no int) int { return map[bool]int{true: yes, false: no}[matches] }
			for method, matched := range map[string]int{"GET": unchanged, "HEAD": unchanged, "PUT": stale, "DELETE": stale} {
				assert.Equal(t, pick(c.strong, goesOn, stale), verdict(t, method, http.Header{"If-Match": c.lines}, false, c.current))
				assert.Equal(t, pick(c.weak, matched, goesOn), verdict(t, method, http.Header{"If-None-Match": c.lines}, false, c.current))
			}
		})
	}
}

func TestMalformedValueIs400AndShowsTheRightForm(t *testing.T) {
	for _, name := range []string{"If-Match", "If-None-Match"} {
		for _, value := range []string{``, `,`, `1`, `"1`, `1"`, `'1'`, `w/"1"`, `W/1`, `W/W/"1"`, `W/ "1"`, `"1" "2"`, `"1"x`, `"a b"`, `"1", 2`, `*, "1"`, `W/*`} {
			_, err := etag.Parse(&http.Request{Header: http.Header{name: {value}}})
			var refusal *etag.Error
			require.ErrorAs(t, err, &refusal, value)
			assert.Equal(t, malformed, refusal.Status)
			assert.Contains(t, refusal.Detail, name+`: "abc"`)
		}
	}
}

func TestRequiredIfMatchIs428WhenMissingAnd412WhenStale(t *testing.T) {
	assert.Equal(t, goesOn, verdict(t, "PATCH", nil, false, `"1"`))
	assert.Equal(t, http.StatusPreconditionRequired, verdict(t, "PATCH", nil, true, `"1"`))
	assert.Equal(t, http.StatusPreconditionRequired, verdict(t, "PATCH", http.Header{"If-None-Match": {`"0"`}}, true, `"1"`))
	assert.Equal(t, stale, verdict(t, "PATCH", http.Header{"If-Match": {`"0"`}}, true, `"1"`))
	assert.Equal(t, goesOn, verdict(t, "PUT", http.Header{"If-None-Match": {"*"}}, true, ""), "a create has no tag to send")
}

func TestIfMatchIsJudgedBeforeIfNoneMatch(t *testing.T) {
	assert.Equal(t, stale, verdict(t, "GET", http.Header{"If-Match": {`"0"`}, "If-None-Match": {`"1"`}}, false, `"1"`))
	assert.Equal(t, unchanged, verdict(t, "GET", http.Header{"If-Match": {`"1"`}, "If-None-Match": {`"1"`}}, false, `"1"`))
}

func TestOneOfManyWritersWithOneTagWins(t *testing.T) {
	server := httptest.NewServer(&counter{})
	defer server.Close()
	_, tag := send(server, http.MethodGet, "", "")
	statuses, counts := make(chan int), map[int]int{}
	for range 20 {
		go func() {
			status, _ := send(server, http.MethodPost, "If-Match", tag)
			statuses <- status
		}()
	}
	for range 20 {
		counts[<-statuses]++
	}
	assert.Equal(t, map[int]int{goesOn: 1, stale: 19}, counts)
}

// FuzzParse holds the parser against the grammar of RFC 9110 §8.8.3 and §5.6.1.2, as a regular expression.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`"a"`, `W/"a", "b,c"`, ` * `, `,"",`, `a`, `"a""b"`, "\"\xff\"", "\"\x7f\"", `*,`} {
		f.Add(seed, "a")
	}
	const entityTag = `(?:W/)?"[^\x00-\x20"\x7f]*"`
	tag := regexp.MustCompile(entityTag)
	list := regexp.MustCompile(`^[ \t,]*` + entityTag + `(?:[ \t]*,[ \t,]*` + entityTag + `)*[ \t,]*$`)
	f.Fuzz(func(t *testing.T, value, other string) {
		wildcard, sent := strings.Trim(value, " \t") == "*", tag.FindAllString(value, 20)
		if len(sent) == 20 {
			return
		}
		for _, current := range append([]string{`"` + other + `"`}, sent...) {
			current = strings.TrimPrefix(current, "W/")
			match, noneMatch := stale, goesOn
			switch {
			case !wildcard && !list.MatchString(value):
				match, noneMatch = malformed, malformed
			case wildcard || slices.Contains(sent, current):
				match, noneMatch = goesOn, unchanged
			case slices.Contains(sent, "W/"+current):
				noneMatch = unchanged
			}
			require.Equal(t, match, verdict(t, "GET", http.Header{"If-Match": {value}}, false, etag.Tag(current)))
			require.Equal(t, noneMatch, verdict(t, "GET", http.Header{"If-None-Match": {value}}, false, etag.Tag(current)))
		}
	})
}
