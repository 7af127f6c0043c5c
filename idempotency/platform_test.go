package idempotency_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/idempotency"
)

func platformWith(change func(*idempotency.Dialect)) plan {
	dialect := idempotency.Platform()
	change(&dialect)
	return plan{Config: idempotency.Config{Dialect: dialect}}
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.String()
}

func TestPlatformTakesAKeyOnWritesOnly(t *testing.T) {
	for method, runs := range map[string]int{"POST": 1, "PUT": 1, "PATCH": 1, "DELETE": 1, "GET": 2, "HEAD": 2, "OPTIONS": 2} {
		bubble(t, method, func(t *testing.T) {
			s := newSite(t, plan{})
			s.do(ask{method: method})
			s.do(ask{method: method})
			s.ran(runs)
		})
	}
	bubble(t, "a dialect in which GET writes", func(t *testing.T) {
		s := newSite(t, platformWith(func(d *idempotency.Dialect) { d.Methods = nil }))
		s.gets(ask{method: http.MethodGet}, "201 run 1")
		s.gets(ask{method: http.MethodGet}, "201 run 1")
	})
}

func TestPlatformAbsentKeyIsRefusedOnlyWhereRequired(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		required, optional := newSite(t, platformWith(func(d *idempotency.Dialect) { d.Required = true })), newSite(t, plan{})
		required.gets(ask{keyless: true}, "400 IDEMPOTENCY_KEY_REQUIRED")
		required.ran(0)
		optional.gets(ask{keyless: true}, "201 run 1")
		optional.gets(ask{keyless: true}, "201 run 2")
	})
}

func TestPlatformKeyIsFreeTextBareOrQuoted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, plan{})
		for i, key := range []string{"a", "A", "order 7, again", "ключ", `say "\"`, strings.Repeat("k", 255)} {
			s.gets(ask{key: key}, fmt.Sprint("201 run ", i+1))
			s.gets(ask{key: strconv.Quote(key)}, fmt.Sprint("201 run ", i+1))
		}
	})
}

func TestPlatformMalformedKeyIs400UnlessTheRouteIgnoresKeys(t *testing.T) {
	for cause, lines := range map[string][]string{
		"has 2 Idempotency-Key headers":    {"a", "a"},
		"is empty":                         {""},
		"is empty;":                        {`""`},
		"256 bytes long; the limit is 255": {strings.Repeat("é", 128)},
		"must be UTF-8":                    {"\xff"},
		"without control characters":       {"a\tb"},
	} {
		bubble(t, cause, func(t *testing.T) {
			s, malformed := newSite(t, plan{}), ask{header: http.Header{"Idempotency-Key": lines}}
			s.gets(malformed, "400 BAD_REQUEST")
			assert.Contains(t, s.do(malformed).body, cause)
			s.ran(0)
			newSite(t, platformWith(func(d *idempotency.Dialect) { d.Methods = []string{} })).gets(malformed, "201 run 1")
		})
	}
}

func TestPlatformUUIDRouteRefusesOtherKeys(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const id = "0b7c3f0e-52a1-4c59-9d0e-6f1b2a3c4d5e"
		s := newSite(t, platformWith(func(d *idempotency.Dialect) { d.Format = idempotency.CheckUUID }))
		for _, key := range []string{"k", "{" + id + "}", "urn:uuid:" + id, strings.ReplaceAll(id, "-", ""), "g" + id[1:]} {
			s.gets(ask{key: key}, "422 VALIDATION_FAILED")
		}
		assert.Contains(t, s.do(ask{}).body, `"errors":[{"field":"Idempotency-Key","message":"must be a UUID`)
		s.gets(ask{key: id}, "201 run 1")
		s.gets(ask{key: strings.ToUpper("f" + id[1:])}, "201 run 2")
		s.gets(ask{keyless: true}, "201 run 3")
	})
}

func TestPlatformComparesMethodPathQueryAndBody(t *testing.T) {
	const same, other = "201 run 1", otherRequest
	as := func(contentType, body string) ask {
		return ask{body: body, header: http.Header{"Content-Type": {contentType}}}
	}
	packed := func(encoding, body string) ask {
		return ask{body: gzipped(body), header: http.Header{"Content-Encoding": {encoding}}}
	}
	for name, c := range map[string]struct {
		first, second ask
		want          string
	}{
		"another method":        {ask{}, ask{method: http.MethodPut}, other},
		"another path":          {ask{}, ask{target: "/others"}, other},
		"a trailing slash":      {ask{}, ask{target: "/things/"}, same},
		"an escaped letter":     {ask{}, ask{target: "/%74hings"}, same},
		"an escaped slash":      {ask{target: "/a/b"}, ask{target: "/a%2Fb"}, other},
		"another query":         {ask{target: "/?a=1"}, ask{target: "/?a=2"}, other},
		"a reordered query":     {ask{target: "/?a=1&b=x+y"}, ask{target: "/?b=x%20y&a=1"}, same},
		"a reordered list":      {ask{target: "/?a=1&a=2"}, ask{target: "/?a=2&a=1"}, other},
		"a malformed query":     {ask{target: "/?a=%zy"}, ask{target: "/?a=%zz"}, other},
		"another header":        {ask{}, ask{header: http.Header{"User-Agent": {"other"}}}, same},
		"another value":         {ask{body: `{"a":1}`}, ask{body: `{"a":2}`}, other},
		"reordered JSON":        {ask{body: `{"a":10,"b":"é"}`}, ask{body: "\uFEFF{\r\n \"b\": \"\\u00e9\", \"a\": 1.0e1}\n"}, same},
		"a reordered array":     {ask{body: `[1,2]`}, ask{body: `[2,1]`}, other},
		"integers past 2^53":    {ask{body: `[9007199254740992]`}, ask{body: `[9007199254740993]`}, other},
		"a repeated member":     {ask{body: `{"a":1,"a":2}`}, ask{body: `{"a":2,"a":1}`}, other},
		"lone surrogates":       {ask{body: `"\ud800"`}, ask{body: `"\ud801"`}, other},
		"no body and {}":        {ask{}, ask{body: "{ }"}, same},
		"no body and a newline": {ask{}, ask{body: "\n"}, same},
		"no body and null":      {ask{}, ask{body: "null"}, other},
		"a +json type":          {ask{body: `[1]`}, as("Application/Merge-Patch+JSON; charset=utf-8", `[ 1 ]`), same},
		"text, as bytes":        {as("text/plain", `[1]`), as("text/plain", `[ 1 ]`), other},
		"gzip":                  {ask{body: `[1]`}, packed("gzip", `[ 1 ]`), same},
		"gzip's other name":     {ask{body: `[1]`}, packed("X-Gzip", `[1]`), same},
	} {
		bubble(t, name, func(t *testing.T) {
			s := newSite(t, plan{})
			s.gets(c.first, same)
			s.gets(c.second, c.want)
			s.gets(c.first, same)
		})
	}
}

func TestPlatformStoresEveryAnswerButThoseWorthResending(t *testing.T) {
	for runs, statuses := range map[int][]int{
		1: {200, 201, 202, 204, 303, 404, 409, 410, 422},
		2: {400, 401, 403, 412, 413, 415, 428, 429, 500, 502, 503, 504},
	} {
		for _, status := range statuses {
			bubble(t, strconv.Itoa(status), func(t *testing.T) {
				s := newSite(t, plan{handler: answering(status)})
				assert.Equal(t, []int{status, status}, []int{s.do(ask{}).status, s.do(ask{}).status})
				s.ran(runs)
			})
		}
	}
	for body, runs := range map[string]int{`{"retryable":true}`: 2, `{"retryable":false}`: 1} {
		bubble(t, "409 "+body, func(t *testing.T) {
			s := newSite(t, plan{handler: func(w http.ResponseWriter, _ *http.Request, _ int) { http.Error(w, body, http.StatusConflict) }})
			s.gets(ask{}, "409 "+body)
			s.gets(ask{}, "409 "+body)
			s.ran(runs)
		})
	}
}

func TestPlatformReleasedKeyMayCarryAMendedRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, plan{handler: answering(http.StatusBadRequest)})
		s.gets(ask{body: "{"}, "400 run 1")
		s.gets(ask{body: "{}"}, "400 run 2")
	})
}

func withHeaders(w http.ResponseWriter, r *http.Request, run int) {
	for _, name := range []string{"Content-Type", "Location", "ETag", "Set-Cookie", "X-Other"} {
		w.Header().Set(name, "first")
	}
	created(w, r, run)
}

func TestPlatformReplayHasNoHeaderButContentType(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, plan{handler: withHeaders})
		first, replay := s.do(ask{}), s.do(ask{})
		assert.Equal(t, first.String(), replay.String())
		assert.Equal(t, "first", replay.header.Get("Content-Type"))
		for _, name := range []string{"Location", "ETag", "Set-Cookie", "X-Other"} {
			assert.Equal(t, "first", first.header.Get(name))
			assert.Empty(t, replay.header.Get(name), name)
		}
	})
}

func TestPlatformReplayComesBeforeAnyLookAtTheResource(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		exists := false
		s := newSite(t, plan{handler: func(w http.ResponseWriter, r *http.Request, run int) {
			status := http.StatusAccepted
			if r.Method == http.MethodDelete && !exists {
				status = http.StatusNotFound
			}
			exists = r.Method == http.MethodPost
			answering(status)(w, r, run)
		}})
		for range 2 {
			s.gets(ask{key: "create"}, "202 run 1")
			s.gets(ask{key: "delete", method: http.MethodDelete}, "202 run 2")
		}
		s.gets(ask{key: "fresh", method: http.MethodDelete}, "404 run 3")
	})
}

func TestPlatformTellsARepeatFromAnotherRequestWhileTheFirstRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := make(chan struct{})
		s := newSite(t, plan{handler: firstWaits(gate)})
		first := s.start(ask{})
		s.gets(ask{}, stillRunning)
		s.gets(ask{body: "[]"}, otherRequest)
		s.gets(ask{key: "another"}, "201 run 2")
		close(gate)
		assert.Equal(t, "201 run 1", (<-first).String())
		s.gets(ask{}, "201 run 1")
	})
}

func TestPlatformKeyLives24HoursAndIsForgottenAfter7Days(t *testing.T) {
	const day = 24 * time.Hour
	for afterExpiry, want := range map[idempotency.AfterExpiry]struct{ same, other, lastMoment, forgotten string }{
		idempotency.RejectExpired: {keyExpired, keyExpired, keyExpired, "201 run 2"},
		idempotency.ReplayAnyway:  {"201 run 1", otherRequest, "201 run 1", "201 run 2"},
		idempotency.RunAsNew:      {"201 run 2", otherRequest, "201 run 3", "201 run 3"},
	} {
		bubble(t, string(afterExpiry), func(t *testing.T) {
			s := newSite(t, platformWith(func(d *idempotency.Dialect) { d.AfterExpiry = afterExpiry }))
			s.gets(ask{}, "201 run 1")
			elapse(day - time.Microsecond)
			s.gets(ask{}, "201 run 1") // which does not lengthen its life
			elapse(time.Microsecond)
			s.gets(ask{}, want.same)
			s.gets(ask{body: "[]"}, want.other)
			elapse(6*day - time.Microsecond)
			s.gets(ask{}, want.lastMoment)
			elapse(time.Microsecond)
			s.gets(ask{}, want.forgotten)
		})
	}
}
