package idempotency_test

import (
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/idempotency"
)

func TestPlatformUUIDRouteRefusesAMalformedKeyAsNoUUID(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, platformWith(func(d *idempotency.Dialect) { d.Format = idempotency.CheckUUID }))
		for _, key := range []string{"", `""`, strings.Repeat("k", 300), "\xff", "a\tb"} {
			answer := s.do(ask{header: http.Header{"Idempotency-Key": {key}}})
			assert.Equal(t, "422 VALIDATION_FAILED", answer.String(), key)
			assert.Contains(t, answer.body, `"errors":[{"field":"Idempotency-Key","message":"must be a UUID`)
		}
		s.gets(ask{header: http.Header{"Idempotency-Key": {"a", "b"}}}, "400 BAD_REQUEST")
		s.ran(0)
	})
}

func TestAMalformedKeyIsRefusedThoughTheFormatAcceptsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, platformWith(func(d *idempotency.Dialect) { d.Format = func(string) error { return nil } }))
		for _, key := range []string{"", strings.Repeat("k", 300)} {
			s.gets(ask{header: http.Header{"Idempotency-Key": {key}}}, "400 BAD_REQUEST")
		}
	})
}

func TestAKeyStoredUnderTheFormerFingerprintStillReplays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		before, after := platformWith(func(*idempotency.Dialect) {}), platformWith(func(d *idempotency.Dialect) {
			d.FormerFingerprint, d.Fingerprint = d.Fingerprint, func(_ *http.Request, body []byte) string { return string(body) }
		})
		before.Store = idempotency.NewMemoryStore(0)
		after.Store = before.Store
		newSite(t, before).gets(ask{body: "1"}, "201 run 1")

		s := newSite(t, after)
		s.gets(ask{body: "1"}, "201 run 1")
		s.gets(ask{body: "2"}, otherRequest)
		s.ran(0)
	})
}
