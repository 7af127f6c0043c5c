package grem_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func TestOnlyTheSandboxesAPIKeyGetsIn(t *testing.T) {
	t.Parallel()
	c := newAccount(t)
	require.True(t, strings.HasPrefix(c.Token, "gsk_"))
	for _, wrong := range []string{"", "Bearer " + c.Token + "0", "Bearer " + c.box.Token, "Bearer gsk_nowhere_0", "Basic " + c.Token} {
		c.refused(c.Post(express, aFlat, rig.Header("Authorization", wrong)), 401, "unauthenticated")
	}
	assert.Zero(t, c.charges())
	c.box.Cloud.Get("/volume/volumes", rig.Header("Authorization", "Bearer "+c.Token)).Problem(401, "UNAUTHENTICATED")
}

func TestEachAPIAnswersItsOwnPathsUnderThePrefix(t *testing.T) {
	t.Parallel()
	c := newAccount(t)
	c.refused(c.Post("/valuation/slow", aFlat), 404, "not_found")
	c.refused(c.Get(express), 405, "method_not_allowed")
	c.box.Cloud.Get(c.Base+"/volume/volumes").Problem(404, "NOT_FOUND")
}

func TestResultFollowsFromTheBodyAlone(t *testing.T) {
	t.Parallel()
	c := newAccount(t)
	flat := rig.As[work](c.Post(express, aFlat).Is(200))
	assert.True(t, flat.Result.Placeholder)
	assert.Equal(t, flat.Result, rig.As[work](c.Post(express, strings.Replace(aFlat, ": 64", ":64.0", 1))).Result)
	assert.NotEqual(t, flat.Result, rig.As[work](c.Post(express, aHouse)).Result)
}

func TestJobIsChargedAndListedWhenItSucceeds(t *testing.T) {
	t.Parallel()
	c, key := accountOf(t, rig.Shared(t), time.Minute), rig.Key("order-1")
	prefer := rig.Header("Prefer", "wait=5", "return=minimal, Respond-Async; now")
	c.Post(report, aFlat, key, prefer).Is(202)
	replay := c.Post(report, aFlat, key).Is(202)
	assert.Equal(t, "running", rig.Read[work](c.Client, replay.Header.Get("Location")).Status)
	assert.Zero(t, c.charges())

	c.box.Advance(time.Minute)
	done := rig.Read[work](c.Client, "/jobs/"+idOf(replay))
	assert.Equal(t, "succeeded", done.Status)
	assert.Equal(t, []work{done}, rig.Read[struct{ Items []work }](c.Client, "/works").Items)
	type charge struct{ Tool, WorkID, IdempotencyKey string }
	assert.Equal(t, []charge{{"reportValuation", done.ID, "order-1"}}, rig.Read[struct{ Items []charge }](c.Client, "/charges").Items)
	assert.Zero(t, c.box.Cloud.Count("/operations"))

	assert.Empty(t, c.Post("/flyer/create", aFlat, asJob).Is(200).Header.Get("Preference-Applied"))
	c.refused(c.Get("/jobs/none"), 404, "not_found")
}

func TestReviewIsConfirmedOnce(t *testing.T) {
	t.Parallel()
	c := newAccount(t)
	confirm := func(a *rig.Answer) *rig.Answer { return c.Post("/valuation/review/jobs/"+idOf(a)+"/confirm", "{}") }
	review := c.Post("/valuation/review", aFlat, asJob).Is(202)
	first := confirm(review).Is(200)
	assert.NotZero(t, rig.As[work](first).ConfirmedAt)
	c.box.Advance(time.Hour)
	assert.Equal(t, first.Body, confirm(review).Is(200).Body)
	assert.Equal(t, 1, c.charges())

	c.refused(confirm(c.Post(report, aFlat)), 404, "not_found")
	c.box.Arm("reviewValuation", "fail_operation")
	c.refused(confirm(c.Post("/valuation/review", aFlat, asJob)), 409, "conflict")
}

type record struct {
	ID, Kind, LeadID, ClientMessageID string
	Data                              json.RawMessage
}

func TestRecordsReadBackInPages(t *testing.T) {
	t.Parallel()
	c := newAccount(t)
	const data = `{"id":"mine","n":9007199254740993,"note":"a\u0000b"}`
	made := []record{rig.As[record](c.Post("/objects/rental", data).Is(201)), rig.As[record](c.Post("/objects/property", "{}").Is(201))}
	assert.Equal(t, record{ID: made[0].ID, Kind: "rental", Data: []byte(data)}, made[0])

	type page struct {
		Items      []record
		NextCursor string
	}
	first := rig.Read[page](c.Client, "/objects?limit=1")
	assert.Equal(t, made[:1], first.Items)
	assert.Equal(t, page{Items: made[1:]}, rig.Read[page](c.Client, "/objects?limit=1&cursor="+first.NextCursor))
	assert.JSONEq(t, `{"items": []}`, string(c.Get("/leads").Body))
}

func TestBadRecordIsRefusedByName(t *testing.T) {
	t.Parallel()
	c := newAccount(t)
	assert.Contains(t, c.refused(c.Post("/objects/castle", "{}"), 404, "not_found"), "property and rental")
	assert.Contains(t, c.refused(c.Post("/leads", `{"a": "`+strings.Repeat("x", 64<<10)+`"}`), 413, "payload_too_large"), "64 KiB")
	c.refused(c.Post("/leads", "[]"), 422, "validation_failed")
	c.refused(c.Post("/leads", "{"), 400, "bad_request")
	c.refused(c.Post("/chat/messages", `{"clientMessageId": 7}`), 422, "validation_failed")
	c.refused(c.Post("/match/leads/%00/events", "{}", rig.NewKey()), 404, "not_found")
	c.refused(c.Get("/match/leads/%ff/events"), 404, "not_found")
	c.refused(c.Get("/leads?limit=0"), 422, "validation_failed")
	c.refused(c.Post("/uploads", ""), 400, "bad_request")
	assert.Zero(t, c.Count("/leads"))
}

func TestUploadTakesAnyBytes(t *testing.T) {
	t.Parallel()
	c := newAccount(t)
	upload := rig.As[record](c.Do(http.MethodPost, "/uploads", "abc", rig.Header("Content-Type", "image/png")).Is(201))
	assert.JSONEq(t, `{"size": 3, "sha256": "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"}`, string(upload.Data))
}

func TestChatHasOneMessageForEachClientMessageID(t *testing.T) {
	t.Parallel()
	c := newAccount(t)
	first := c.Post("/chat/messages", `{"clientMessageId": "m1", "text": "Hello"}`, rig.NewKey()).Is(201)
	c.box.Advance(48 * time.Hour)
	assert.Equal(t, first.Body, c.Post("/chat/messages", `{"text": "Hello", "clientMessageId": "m1"}`, rig.NewKey()).Is(201).Body)
	c.Post("/chat/messages", `{"clientMessageId": "m2", "text": "Hello"}`).Is(201)
	assert.Equal(t, 2, c.Count("/chat/messages"))
	assert.Equal(t, []string{"key-repeated"}, c.box.Rules())

	assert.Equal(t, first.Body, c.Post("/chat/messages", `{"clientMessageId": "m1", "text": "Goodbye"}`).Is(201).Body)
	assert.Equal(t, []string{"key-reused"}, c.box.Errors())
}
