package idempotency_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/idempotency"
)

// These tests have what the emulator cannot be made to do: a handler that fails, and a store that does.
// The rest of the two dialects is tested through their APIs.

const aGUID = "8e03978e-40d5-43e8-bc93-6894a57f9324"

func repeatability(id, firstSent string) http.Header {
	return http.Header{"Repeatability-Request-Id": {id}, "Repeatability-First-Sent": {firstSent}}
}

func sentNow() ask {
	return ask{header: repeatability(aGUID, time.Now().UTC().Format(http.TimeFormat))}
}

func TestRepeatableStoresAllButA5xx(t *testing.T) {
	for status, runs := range map[int]int{200: 1, 202: 1, 400: 1, 404: 1, 409: 1, 500: 2, 503: 2} {
		bubble(t, fmt.Sprint(status), func(t *testing.T) {
			s, a := newSite(t, speaking(idempotency.Repeatable(), answering(status))), sentNow()
			s.do(a)
			again := s.do(a)
			assert.Equal(t, fmt.Sprint(status, " run ", runs), again.String())
			assert.Equal(t, "accepted", again.header.Get("Repeatability-Result"))
		})
	}
}

func TestRepeatableNeverRejectsWhatMayHaveRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &cable{Store: idempotency.NewMemoryStore(0)}
		p := speaking(idempotency.Repeatable(), func(http.ResponseWriter, *http.Request, int) { store.cut.Store(true) })
		p.Store = store
		s := newSite(t, p)
		// The first attempt runs and cannot be saved. The second cannot be looked up.
		for _, result := range []string{"accepted", "rejected"} {
			answer := s.do(sentNow())
			assert.Equal(t, http.StatusServiceUnavailable, answer.status)
			assert.Equal(t, result, answer.header.Get("Repeatability-Result"))
			s.ran(1)
		}
	})
}

func TestMeteredStoresOnlyA2xxAndHoldsAfterA502(t *testing.T) {
	for status, want := range map[int]string{
		200: "200 run 1", 202: "202 run 1", 302: "302 run 2", 400: "400 run 2", 409: "409 run 2", 500: "500 run 2", 503: "503 run 2", 502: "409",
	} {
		bubble(t, fmt.Sprint(status), func(t *testing.T) {
			s := newSite(t, speaking(idempotency.Metered(), answering(status)))
			s.do(ask{})
			elapse(15*time.Minute - time.Second)
			s.gets(ask{}, want)
			if elapse(time.Second); status == http.StatusBadGateway {
				s.gets(ask{}, "502 run 2")
			}
		})
	}
}

func FuzzRepeatabilityHeaders(f *testing.F) {
	for _, date := range []string{
		"Sun, 06 Nov 1994 08:49:37 GMT", "Mon, 06 Nov 1994 08:49:37 GMT", "Sun, 06 Nov 1994 8:49:37 GMT", "Sun, 06 Nov 1994 08:49:37.5 GMT",
		"Sunday, 06-Nov-94 08:49:37 GMT", "Mon, 01 Jan 0001 00:00:00 GMT", "Wed, 31 Feb 2021 00:00:00 GMT", "",
	} {
		for _, id := range []string{aGUID, strings.ToUpper(aGUID), `"` + aGUID + `"`, "urn:uuid:" + aGUID, ""} {
			f.Add(id, date)
		}
	}
	guid := regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)
	// The grammar of RFC 9110 §5.6.7.
	fixdate := regexp.MustCompile(`^(Mon|Tue|Wed|Thu|Fri|Sat|Sun), \d\d (Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) \d{4} \d\d:\d\d:\d\d GMT$`)
	dialect := idempotency.Repeatable()
	f.Fuzz(func(t *testing.T, id, date string) {
		key, err := dialect.Key(&http.Request{Header: repeatability(id, date)}, nil)
		if len(id) > 2 && id[0] == '"' && id[len(id)-1] == '"' {
			id = id[1 : len(id)-1]
		}
		when, unreal := http.ParseTime(date)
		legal := guid.MatchString(id) && fixdate.MatchString(date) && unreal == nil && strings.HasPrefix(when.Weekday().String(), date[:3])
		require.Equal(t, legal, err == nil, "%v", err)
		if legal {
			require.Equal(t, strings.ToLower(id), key.Value)
			require.False(t, key.FirstSent.IsZero(), "a key without a date would never meet the window")
			require.WithinDuration(t, when, key.FirstSent, time.Second)
		}
	})
}
