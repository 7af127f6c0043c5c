package azure_test

import (
	"encoding/base64"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/admin"
)

func TestRepeatAfterAnyFaultLeavesOneMail(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	for _, kind := range []string{"reject", "drop_before", "drop_after", "truncate", "error_after", "hold", "delay"} {
		for _, key := range []rig.Option{once(), rig.Header("Operation-Id", uuid.NewString())} {
			c := tenantOf(t, server, "")
			var warnings []string
			if kind == "hold" || kind == "delay" {
				warnings = []string{"key-repeated"} // the first attempt succeeds
				c.box.Arm("sendEmail", kind, `"delay_ms": 5`)
				c.Post(send, aMail, key).Is(202)
			} else {
				c.box.Arm("sendEmail", kind)
				a, err := c.Try(http.MethodPost, send, aMail, key)
				require.True(t, err != nil || a.Status >= 500, kind)
			}
			c.Post(send, aMail, key).Is(202)
			assert.Len(t, c.mails(), 1, kind)
			assert.Equal(t, kind, c.box.Journal()[0].Fault)
			assert.EqualValues(t, "pass", c.box.Verdict().Result, kind)
			assert.Equal(t, warnings, c.box.Rules(), kind)
		}
	}
}

func TestJournalHasTheKeyAndEffectsAndNoSignature(t *testing.T) {
	t.Parallel()
	c, id, now := newTenant(t), uuid.NewString(), time.Now()
	made := rig.As[room](c.Post(rooms, "{}", dated(id, now)).Is(201))
	c.Post(send, aMail, rig.Header("Operation-Id", made.ID)).Is(202)
	c.Post(send, aMail, rig.Header("Operation-Id", made.ID)).Is(202)

	entries := c.box.Journal()
	assert.Equal(t, []string{"azure", "createRoom", id}, []string{entries[0].API, entries[0].Operation, entries[0].Key})
	assert.Equal(t, httpDate(now), entries[0].Request.Headers[firstSent])
	assert.Equal(t, "HMAC-SHA256 ***", entries[0].Request.Headers["Authorization"])
	assert.Equal(t, []admin.Effect{{Kind: "resource", Noun: "room", ID: made.ID}}, entries[0].Effects)
	assert.Equal(t, []admin.Effect{{Kind: "message", Noun: "message", ID: made.ID}}, entries[1].Effects)
	assert.Equal(t, made.ID, entries[2].Key)
	assert.Equal(t, admin.OutcomeReplayed, entries[2].Outcome)
	assert.Empty(t, entries[2].Effects)
	assert.NotContains(t, string(c.box.Admin.Get("/journal").Body), base64.StdEncoding.EncodeToString(c.key))
}

func TestVerdictNamesEachUnsafeRetry(t *testing.T) {
	t.Parallel()
	server, id, now := rig.Shared(t), uuid.NewString(), time.Now()
	none := func(*http.Request) {}
	for _, client := range []struct {
		rule         string
		first, retry rig.Option
		wait         time.Duration
	}{
		{rule: "retry-without-key", first: none, retry: none},
		{rule: "key-changed-on-retry", first: once(), retry: once()},
		{rule: "key-changed-on-retry", first: rig.Header("Operation-Id", id), retry: rig.Header("Operation-Id", uuid.NewString())},
		{rule: "first-sent-changed", first: dated(id, now), retry: dated(id, now.Add(time.Second))},
		{rule: "key-expired", first: dated(id, now), retry: dated(id, now), wait: 6 * time.Minute},
	} {
		c := tenantOf(t, server, "")
		c.box.Arm("sendEmail", "drop_after")
		c.Lose(send, aMail, client.first)
		if client.wait > 0 {
			c.box.Advance(client.wait)
		}
		c.Post(send, aMail, client.retry)
		assert.Equal(t, []string{client.rule}, c.box.Errors())
	}
}

func TestVerdictAllowsARepeatThatIsSafeOrFollowsARead(t *testing.T) {
	t.Parallel()
	c := newTenant(t)
	c.box.Arm("createRoom", "drop_before")
	c.Lose(rooms, "{}", once())
	require.Empty(t, c.rooms())
	path := "/rooms/" + rig.As[room](c.Post(rooms, "{}", once()).Is(201)).ID

	c.box.Arm("*", "error_after")
	c.patch(path, "{}").Is(500)
	c.patch(path, "{}").Is(200)
	c.box.Arm("*", "error_after")
	c.Do(http.MethodDelete, path, "").Is(500)
	c.Do(http.MethodDelete, path, "").Is(204)
	assert.Empty(t, c.box.Verdict().Findings)
}

func TestEitherOfAMailsTwoKeysMakesARetry(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	named := func() rig.Option { return rig.Header("Operation-Id", uuid.NewString()) }
	name, repeatable, later := named(), once(), dated(uuid.NewString(), time.Now().Add(time.Second))
	for _, fault := range []string{"drop_before", "drop_after"} {
		for _, retry := range [][]rig.Option{{name, later}, {name}, {named(), repeatable}, {repeatable}} {
			c := tenantOf(t, server, "")
			c.box.Arm("sendEmail", fault)
			c.Lose(send, aMail, name, repeatable)
			c.Post(send, aMail, retry...).Is(202)
			assert.Len(t, c.mails(), 1)
			assert.Empty(t, c.box.Verdict().Findings)
		}
	}

	c := tenantOf(t, server, "")
	c.box.Arm("sendEmail", "drop_after")
	c.Lose(send, aMail, name, repeatable)
	c.Post(send, aMail, named(), later).Is(202)
	assert.Equal(t, []string{"key-changed-on-retry"}, c.box.Errors())
}

func TestAFindingNamesTheKeyThatIsAtFault(t *testing.T) {
	t.Parallel()
	c, name := newTenant(t), rig.Header("Operation-Id", uuid.NewString())
	message := func() string {
		findings := c.box.Verdict().Findings
		require.Len(t, findings, 1)
		c.box.Admin.Do(http.MethodDelete, "/journal", "")
		return findings[0].Message
	}

	c.Post(send, aMail, rig.Header("Operation-Id", "7"), once()).Is(400)
	assert.Contains(t, message(), "The Operation-Id of")
	c.Post(send, aMail, name, dated("7", time.Now())).Is(400)
	assert.Contains(t, message(), "The Repeatability-Request-ID of")
	c.Post(send, aMail, name, once()).Is(202)
	c.Post(send, strings.Replace(aMail, "@", "2@", 1), name, once()).Is(400)
	assert.Contains(t, message(), "with one Operation-Id")
}
