package timeline_test

import (
	"fmt"
	"html/template"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/report/timeline"
	"github.com/onceplane/onceplane/lab/verdict"
)

// A script is a journal being written.
type script struct {
	entries     []journal.Entry
	write, read *journal.Operation
}

func newScript() *script {
	return &script{
		write: &journal.Operation{ID: "createVolume", Class: journal.ClassRequired},
		read:  &journal.Operation{ID: "getVolume", Class: journal.ClassRead},
	}
}

// send adds a write that was answered. The pointer is good until the next entry is added.
func (s *script) send(key, body string, outcome journal.Outcome) *journal.Entry {
	at := journal.Moment{Real: time.Unix(int64(len(s.entries)+1), 0)}
	s.entries = append(s.entries, journal.Entry{
		Seq: int64(len(s.entries) + 1), Operation: s.write, Method: http.MethodPost, Path: "/volumes", Key: key, Fingerprint: body,
		Started: at, Ended: at, Outcome: outcome, Status: 202, SentStatus: 202, Delivery: journal.Delivered,
		Request: journal.NewCapture(nil, []byte(body)),
	})
	return &s.entries[len(s.entries)-1]
}

func (s *script) poll(times int) {
	for range times {
		s.send("", "", journal.Read).Operation = s.read
	}
}

func seqs(v timeline.View) (all [][]int64) {
	for _, r := range v.Requests {
		var shown []int64
		for _, a := range r.Attempts {
			shown = append(shown, a.Seq)
		}
		all = append(all, shown)
	}
	return all
}

func TestAMismatchNamesWhatDiffered(t *testing.T) {
	type fields = []timeline.Field
	long := strings.Repeat("é", 200)
	for name, c := range map[string]struct {
		first, second string
		want          fields
	}{
		"only the member that changed": {`{"a": 1.0, "b": "\u0078", "c": 1}`, `{"c": 2, "b": "x", "a": 1e0}`, fields{{"c", "1", "2"}}},
		"nested, added and removed":    {`{"t": {"a": [1, 2]}}`, `{"t": {"a": [1], "b": {}}}`, fields{{"t.a.1", "2", ""}, {"t.b", "", "{}"}}},
		"a string is not a number":     {`{"a": 1}`, `{"a": "1"}`, fields{{"a", "1", `"1"`}}},
		"large integers":               {`{"a": 9007199254740992}`, `{"a": 9007199254740993}`, fields{{"a", "9007199254740992", "9007199254740993"}}},
		"not JSON":                     {`one`, `two`, fields{{"(body)", "one", "two"}}},
		"never a secret":               {`{"password": "one"}`, `{"password": "two"}`, fields{{"password", `"***"`, `"***"`}}},
		"where long values part":       {long + "a", long + "b", fields{{"(body)", "…" + long[:40] + "a", "…" + long[:40] + "b"}}},
	} {
		s := newScript()
		s.send("k", c.first, journal.Executed)
		s.send("k", c.second, journal.Mismatch)
		attempts := timeline.Build(s.entries, nil, timeline.Options{}).Requests[0].Attempts
		assert.Nil(t, attempts[0].Change, name)
		assert.Equal(t, &timeline.Change{Since: 1, Fields: c.want}, attempts[1].Change, name)
	}
}

func TestParametersAreComparedWithoutThoseThatSign(t *testing.T) {
	s := newScript()
	s.send("k", "a", journal.Executed).Query = "StackName=a&Timestamp=1&SignatureNonce=1&Signature=1"
	s.entries[0].Request = journal.Capture{}
	form := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	s.send("k", "b", journal.Mismatch).Request = journal.NewCapture(form, []byte("StackName=b&Timestamp=2&SignatureNonce=2&Signature=2"))
	change := timeline.Build(s.entries, nil, timeline.Options{}).Requests[0].Attempts[1].Change
	assert.Equal(t, []timeline.Field{{"StackName", `"a"`, `"b"`}}, change.Fields)
}

func TestAReplayThatHidesAnotherRequestShowsIt(t *testing.T) {
	s := newScript()
	s.send("k", `{"a": 1}`, journal.Executed)
	s.send("k", `{"a": 2}`, journal.Replayed)
	s.send("k", `{"a": 1}`, journal.Replayed)
	attempts := timeline.Build(s.entries, nil, timeline.Options{}).Requests[0].Attempts
	assert.Equal(t, []timeline.Field{{"a", "1", "2"}}, attempts[1].Change.Fields)
	assert.Nil(t, attempts[2].Change)
}

func TestAnAnswerIsLostUnlessTheServersOwnArrivedWhole(t *testing.T) {
	for note, spoil := range map[string]func(*journal.Entry){
		"connection closed": func(e *journal.Entry) { e.Delivery, e.SentStatus = journal.Dropped, 0 },
		"body cut short":    func(e *journal.Entry) { e.Delivery = journal.Truncated },
		"it hung up":        func(e *journal.Entry) { e.Delivery, e.SentStatus = journal.HungUp, 0 },
		"got 500 instead":   func(e *journal.Entry) { e.SentStatus = 500 },
		"got 504 instead":   func(e *journal.Entry) { e.Working, e.Outcome, e.Status, e.SentStatus = true, "", 0, 504 },
	} {
		s := newScript()
		refused := s.send("refused", "1", journal.Rejected)
		refused.Status, refused.SentStatus = 503, 503
		spoil(s.send("spoilt", "2", journal.Executed))
		v := timeline.Build(s.entries, nil, timeline.Options{Filter: timeline.Filter{Outcome: timeline.Lost}})
		require.Equal(t, [][]int64{{2}}, seqs(v), note)
		assert.Equal(t, note, v.Requests[0].Attempts[0].Client.Note)
	}
}

func TestAttemptsThatOverlapAreOneRequestWhoseResultIsUnknown(t *testing.T) {
	s := newScript()
	s.write = &journal.Operation{ID: "POST /mail", Class: journal.ClassRepeats, Proxied: true}
	slow := s.send("", "hello", journal.Executed)
	slow.Committed = true
	slow.Delivery = journal.HungUp
	slow.Ended.Real = slow.Started.Real.Add(time.Minute)
	s.send("", "hello", journal.Executed).Committed = true
	s.send("", "other", journal.Unknown)

	v := timeline.Build(s.entries, verdict.Judge(journal.Snapshot{Entries: s.entries}, nil, nil).Findings, timeline.Options{})

	require.Equal(t, [][]int64{{1, 2}, {3}}, seqs(v))
	assert.Equal(t, "2 attempts, result unknown", v.Requests[0].Summary)
	assert.Equal(t, "executed", v.Requests[0].Attempts[0].Server.Mark.Word)
	assert.Equal(t, "unknown", v.Requests[0].Attempts[1].Server.Mark.Word)
	assert.Equal(t, "unknown", v.Requests[1].Attempts[0].Server.Mark.Word)
}

func TestPagesHaveEachRequestOnceByItsLatestAttempt(t *testing.T) {
	s := newScript()
	s.send("a", "1", journal.Executed)
	s.send("b", "2", journal.Executed)
	s.poll(3)
	s.send("a", "1", journal.Replayed)
	options := timeline.Options{NewestFirst: true, Limit: 2}
	first := timeline.Build(s.entries, nil, options)
	assert.Equal(t, [][]int64{{1, 6}, {5}}, seqs(first))
	assert.Equal(t, 2, first.Requests[1].Attempts[0].Folded)

	options.Before = first.Older
	last := timeline.Build(s.entries, nil, options)
	assert.Equal(t, [][]int64{{2}}, seqs(last))
	assert.Zero(t, last.Older)
}

func TestALongRequestFoldsButEveryLinkHasItsTarget(t *testing.T) {
	s := newScript()
	for range 100 {
		s.send("k", "1", journal.Replayed)
	}
	findings := []verdict.Finding{{Rule: "no-backoff", Requests: []int64{50, 51}}}
	v := timeline.Build(s.entries, findings, timeline.Options{Anchor: "run1-"})
	assert.Equal(t, [][]int64{{1, 2, 3, 4, 50, 51, 97, 98, 99, 100}}, seqs(v))

	var html strings.Builder
	page := template.Must(template.New("").Parse(timeline.Templates() + `{{template "findings" .}}{{template "timeline" .}}`))
	require.NoError(t, page.Execute(&html, v))
	links := regexp.MustCompile(`href="#([^"]+)"`).FindAllStringSubmatch(html.String(), -1)
	require.Len(t, links, 2)
	for _, link := range links {
		assert.Equal(t, 1, strings.Count(html.String(), fmt.Sprintf("id=%q", link[1])))
	}
	focused := timeline.Build(s.entries, nil, timeline.Options{Filter: timeline.Filter{Request: 70}})
	assert.Subset(t, seqs(focused)[0], []int64{69, 70, 71})
}

func TestDurationsAreWordedByTheirSize(t *testing.T) {
	for d, want := range map[time.Duration]string{
		0: "0 ms", 2450 * time.Microsecond: "2.4 ms", 999 * time.Millisecond: "999 ms", 1500 * time.Millisecond: "1.5 s",
		121 * time.Second: "2 min 1 s", 24 * time.Hour: "24 h", 24*time.Hour - time.Second: "23 h 59 min", 170 * time.Hour: "7 d 2 h",
	} {
		assert.Equal(t, want, timeline.Duration(d))
	}
}

func TestWhatIsOpenIsDrawnWhateverWouldHideIt(t *testing.T) {
	s := newScript()
	s.poll(3)
	s.send("a", "1", journal.Executed)
	s.send("b", "2", journal.Executed)
	open := []string{"r2-attempt"}
	paged := timeline.Build(s.entries, nil, timeline.Options{NewestFirst: true, Limit: 1, Open: open})
	assert.Equal(t, [][]int64{{5}, {2, 3}}, seqs(paged))
	assert.EqualValues(t, 5, paged.Older)

	filtered := timeline.Build(s.entries, nil, timeline.Options{Filter: timeline.Filter{Key: "A"}, Open: open})
	assert.Equal(t, [][]int64{{2, 3}, {4}}, seqs(filtered))
	assert.Equal(t, 1, filtered.Matched)
}

func TestAFindingPastTheTwentiethIsListedWhenItIsWanted(t *testing.T) {
	s := newScript()
	var findings []verdict.Finding
	for n := range 25 {
		findings = append(findings, verdict.Finding{Rule: "gave-up", Requests: []int64{s.send(fmt.Sprint(n), "", journal.Executed).Seq}})
	}
	for name, c := range map[string]struct {
		options timeline.Options
		listed  int
	}{
		"at first":       {timeline.Options{}, 20},
		"on its request": {timeline.Options{Filter: timeline.Filter{Request: 25}}, 21},
		"while open":     {timeline.Options{Open: []string{"r25-gave-up"}}, 21},
		"when asked":     {timeline.Options{AllFindings: true}, 25},
		"in a report":    {timeline.Options{OpenFindings: true}, 25},
	} {
		v := timeline.Build(s.entries, findings, c.options)
		assert.Equal(t, []int{c.listed, 25 - c.listed}, []int{len(v.Findings), v.MoreFindings}, name)
	}
}

func TestAShortPathKeepsTheEndOfAnIDThatDiffers(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "…/volumes/3f2a9c1e…", timeline.Shorten("/api/v1/scopes/demo/volumes/3f2a9c1e-5b7e-4c3d-9a41-6e2f8d1c0b57"))
	assert.Equal(t, "…/operations/…8d1c0b57", timeline.Shorten("/api/v1/scopes/demo/operations/0198f2a4-5b7e-7c3d-9a41-6e2f8d1c0b57"))
}

func TestAPathIsNotShownBesideANameThatHasIt(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]bool{"POST /volumes": true, "shop POST /volumes": true, "POST /{id}": false, "createVolume": false} {
		s := newScript()
		s.write.ID = name
		s.send("k", "", journal.Executed)

		assert.Equal(t, want, timeline.Build(s.entries, nil, timeline.Options{}).Requests[0].IsNamedByPath(), name)
	}
}
