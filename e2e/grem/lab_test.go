package grem_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/admin"
)

func TestRepeatAfterAnyFaultIsChargedOnce(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	for _, kind := range []string{"reject", "drop_before", "drop_after", "truncate", "error_after", "provider_timeout", "hold", "delay"} {
		for status, prefer := range map[int]rig.Option{200: rig.Header("Prefer"), 202: asJob} {
			c, key := accountOf(t, server, 0), rig.NewKey()
			var warnings []string
			if kind == "hold" || kind == "delay" {
				warnings = []string{"key-repeated"} // the first attempt succeeds
				c.box.Arm("expressValuation", kind, `"delay_ms": 5`)
				c.Post(express, aFlat, key, prefer).Is(status)
			} else {
				c.box.Arm("expressValuation", kind)
				a, err := c.Try(http.MethodPost, express, aFlat, key, prefer)
				require.True(t, err != nil || a.Status >= 500, kind)
			}
			c.Post(express, aFlat, key, prefer).Is(status)
			assert.Equal(t, 1, c.charges(), kind)
			assert.Equal(t, kind, c.box.Journal()[0].Fault)
			assert.EqualValues(t, "pass", c.box.Verdict().Result, kind)
			assert.Equal(t, warnings, c.box.Rules(), kind)
		}
	}
}

func TestJournalHasOneChargeForEachRunAndNoAPIKey(t *testing.T) {
	t.Parallel()
	c := newAccount(t)
	now, job := idOf(c.Post(report, aFlat, rig.Key("now"))), idOf(c.Post(report, aFlat, rig.Key("later"), asJob))
	c.Post("/chat/messages", `{"clientMessageId": "m1"}`, rig.NewKey()).Is(201)

	entries := c.box.Journal()
	assert.Equal(t, []string{"now", "later", "m1"}, []string{entries[0].Key, entries[1].Key, entries[2].Key})
	assert.Equal(t, []admin.Effect{{Kind: "charge", Noun: "charge", ID: now}}, entries[0].Effects)
	assert.Equal(t, []admin.Effect{{Kind: "charge", Noun: "charge", ID: job}}, entries[1].Effects)
	for _, list := range []string{"/journal", "/keys"} {
		assert.NotContains(t, string(c.box.Admin.Get(list).Is(200).Body), c.Token)
	}
}

func TestVerdictAllowsARetryAfterTheHoldOnlyAfterAListThatWouldShowTheWork(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	for _, client := range []struct {
		operation, path, reads string
		errors                 []string
	}{
		{"reportValuation", report, "/works", nil},
		{"reportValuation", report, "/leads", []string{"unsafe-retry"}},
		{"createSite", "/sites/create", "/charges", nil},
		{"createSite", "/sites/create", "/works", []string{"unsafe-retry"}},
	} {
		c, key := accountOf(t, server, 0), rig.NewKey()
		c.timeOut(client.operation, client.path, key)
		c.box.Advance(15 * time.Minute)
		c.Get(client.reads).Is(200)
		c.Post(client.path, aFlat, key).Is(200)
		assert.Equal(t, client.errors, c.box.Errors(), client)
	}
}

func TestVerdictNamesEachUnsafeRetry(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	for _, client := range []struct{ rule, operation, path, first, retry string }{
		{"unsafe-retry", "createUpload", "/uploads", "{}", "{}"},
		{"retry-without-key", "sendChatMessage", "/chat/messages", `{"text": "a"}`, `{"text": "a"}`},
		{"key-changed-on-retry", "sendChatMessage", "/chat/messages", `{"clientMessageId": "1", "text": "a"}`, `{"text": "a", "clientMessageId": "2"}`},
	} {
		c, ignored := accountOf(t, server, 0), rig.NewKey()
		c.box.Arm(client.operation, "drop_after")
		c.Lose(client.path, client.first, ignored)
		c.Post(client.path, client.retry, ignored).Is(201)
		assert.Equal(t, []string{client.rule}, c.box.Errors())
	}
}

func TestProviderTimeoutCannotBeArmedOnACallWithoutAProvider(t *testing.T) {
	t.Parallel()
	newAccount(t).box.Admin.Post("/faults", `{"operation": "createLeadEvent", "kind": "provider_timeout"}`).Is(422)
}
