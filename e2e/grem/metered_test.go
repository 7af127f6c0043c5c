package grem_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func TestListedPostsReplayAndChargeNothingMore(t *testing.T) {
	t.Parallel()
	c := newAccount(t)
	for _, route := range []struct {
		path, list     string
		status, charge int
	}{
		{express, "/works", 200, 1}, {report, "/works", 200, 1}, {"/valuation/rental", "/works", 200, 1},
		{"/valuation/review", "/works", 200, 1}, {"/content/generate", "/works", 200, 1}, {"/flyer/create", "/works", 200, 1},
		{"/planning/create", "/works", 200, 1},
		{"/photos/enhance", "/charges", 200, 1}, {"/sites/create", "/charges", 200, 1}, {"/drafts/create", "/charges", 200, 1},
		{"/objects/property", "/objects", 201, 0}, {"/objects/rental", "/objects", 201, 0}, {"/leads", "/leads", 201, 0},
		{"/match/leads/7/events", "/match/leads/7/events", 201, 0},
	} {
		key, charged, listed := rig.NewKey(), c.charges(), c.Count(route.list)
		first := c.Post(route.path, aFlat, key).Is(route.status)
		assert.Equal(t, first.Body, c.Post(route.path, aFlat, key).Is(route.status).Body, route.path)
		assert.Equal(t, charged+route.charge, c.charges(), route.path)
		assert.Equal(t, listed+1, c.Count(route.list), route.path)
	}
	assert.Equal(t, 7, c.Count("/works"))
	assert.Equal(t, []string{"key-repeated"}, c.box.Rules())
}

func TestWithoutAKeyARepeatIsChargedAgain(t *testing.T) {
	t.Parallel()
	c := newAccount(t)
	first := idOf(c.Post(express, aFlat).Is(200))
	assert.NotEqual(t, first, idOf(c.Post(express, aFlat).Is(200)))
	assert.Equal(t, 2, c.charges())
}

func TestKeyIsFreeText(t *testing.T) {
	t.Parallel()
	c := newAccount(t)
	for _, key := range []string{"1", "flat #7, второй этаж", strings.Repeat("k", 255)} {
		assert.Equal(t, c.Post(express, aFlat, rig.Key(key)).Is(200).Body, c.Post(express, aFlat, rig.Key(key)).Body)
	}
	for _, values := range [][]string{{""}, {strings.Repeat("k", 256)}, {"a", "b"}} {
		c.refused(c.Post(express, aFlat, rig.Header("Idempotency-Key", values...)), 400, "bad_request")
	}
	assert.Equal(t, 3, c.charges())
}

func TestLeadEventsIgnoreAKeyThatMissesThePattern(t *testing.T) {
	t.Parallel()
	c, lead := newAccount(t), 0
	for key, events := range map[string]int{
		"a_.:-Z09": 1, strings.Repeat("k", 128): 1,
		"1234567": 2, strings.Repeat("k", 129): 2, strings.Repeat("k", 300): 2, "with a space": 2, "": 2,
	} {
		lead++
		path := "/match/leads/" + strconv.Itoa(lead) + "/events"
		c.Post(path, "{}", rig.Key(key)).Is(201)
		c.Post(path, "{}", rig.Key(key)).Is(201)
		assert.Equal(t, events, c.Count(path), key)
	}
	assert.Contains(t, c.box.Errors(), "key-invalid")
}

func TestOtherPostsIgnoreTheKey(t *testing.T) {
	t.Parallel()
	c := newAccount(t)
	for _, key := range []rig.Option{rig.NewKey(), rig.Key("")} {
		for _, path := range []string{"/uploads", "/chat/messages"} {
			first := idOf(c.Post(path, "{}", key).Is(201))
			assert.NotEqual(t, first, idOf(c.Post(path, "{}", key).Is(201)))
		}
		c.Post("/valuation/review/jobs/"+idOf(c.Post("/valuation/review", aFlat))+"/confirm", "", key).Is(200)
	}
}

func TestKeyIsPrivateToTheAPIKeyAndTheConcretePath(t *testing.T) {
	t.Parallel()
	server, key, ids := rig.Shared(t), rig.NewKey(), map[string]bool{}
	for _, c := range []*account{accountOf(t, server, 0), accountOf(t, server, 0)} {
		for _, path := range []string{express, report, "/objects/property", "/objects/rental", "/match/leads/1/events", "/match/leads/2/events"} {
			id := idOf(c.Post(path, aFlat, key))
			assert.Equal(t, id, idOf(c.Post(path+"/?again", aFlat, key)))
			ids[id] = true
		}
	}
	assert.Len(t, ids, 12)
}

func TestAnotherRequestGetsTheFirstAnswer(t *testing.T) {
	t.Parallel()
	c, key := newAccount(t), rig.NewKey()
	first := c.Post(express, aFlat, key).Is(200)
	for _, body := range []string{aHouse, "not even JSON"} {
		assert.Equal(t, first.Body, c.Post(express, body, key).Is(200).Body)
	}
	assert.Equal(t, 1, c.charges())
	assert.Contains(t, c.box.Errors(), "key-reused")
}

func TestFailedCallFreesTheKey(t *testing.T) {
	t.Parallel()
	c, key := newAccount(t), rig.NewKey()
	assert.Contains(t, c.refused(c.Post(express, `{"totalArea": 64}`, key), 422, "validation_failed"), "addressText")
	assert.Zero(t, c.charges())
	c.Post(express, aFlat, key).Is(200)
	assert.Equal(t, 1, c.charges())
	assert.Empty(t, c.box.Errors())
}

func TestCallThatNeverArrivedLeavesTheKeyFree(t *testing.T) {
	t.Parallel()
	c, key := newAccount(t), rig.NewKey()
	c.box.Arm("reportValuation", "drop_before")
	c.box.Arm("reportValuation", "reject", `"status": 502`)
	c.Lose(report, aFlat, key)
	c.refused(c.Post(report, aFlat, key), 502, "unavailable")
	assert.Zero(t, c.charges())
	c.Post(report, aFlat, key).Is(200)
	assert.Equal(t, 1, c.charges())
}

func TestEdgeTimeoutIsAConflictUntilTheWorkEndsAndThenAReplay(t *testing.T) {
	t.Parallel()
	c := newAccount(t)
	for i, status := range []int{504, 524} {
		key := rig.NewKey()
		fault := c.box.Arm("reportValuation", "error_during", `"delay_ms": 60000`, `"status": `+strconv.Itoa(status))
		c.Post(report, aFlat, key).Is(status)
		c.reportConflicts(key)
		assert.Equal(t, i, c.charges())
		c.box.Release(fault)
		assert.Equal(t, idOf(c.Post(report, aFlat, key).Is(200)), rig.Read[struct{ Items []work }](c.Client, "/works").Items[i].ID)
		assert.Equal(t, i+1, c.charges())
	}
	assert.Empty(t, c.box.Errors())
}

func TestDeadOwnerBlocksTheKeyFor15Minutes(t *testing.T) {
	t.Parallel()
	c, key := newAccount(t), rig.NewKey()
	c.box.Arm("reportValuation", "interrupt")
	c.Lose(report, aFlat, key)
	c.box.Advance(15*time.Minute - time.Second)
	c.reportConflicts(key)
	c.box.Advance(time.Second)
	c.Post(report, aFlat, key).Is(200)
	assert.Equal(t, 1, c.charges())
	assert.Empty(t, c.box.Errors())
}

func TestKeyIsKept24HoursAndThenRunsAsNew(t *testing.T) {
	t.Parallel()
	c, key := newAccount(t), rig.NewKey()
	first := idOf(c.Post(express, aFlat, key))
	c.box.Advance(24*time.Hour - time.Second)
	assert.Equal(t, first, idOf(c.Post(express, aFlat, key)))
	c.box.Advance(time.Second)
	assert.NotEqual(t, first, idOf(c.Post(express, aFlat, key).Is(200)))
	assert.Equal(t, 2, c.charges())
}

func TestTimeoutHoldsTheKeyAndALaterRetryIsChargedAgain(t *testing.T) {
	t.Parallel()
	c, key := newAccount(t), rig.NewKey()
	c.timeOut("reportValuation", report, key)
	c.reportConflicts(key)
	c.box.Advance(15*time.Minute - time.Second)
	c.reportConflicts(key)
	c.box.Advance(time.Second)
	c.Post(report, aFlat, key).Is(200)
	assert.Equal(t, 2, c.charges())
	assert.Equal(t, 2, c.Count("/works"))
	assert.Equal(t, []string{"unsafe-retry"}, c.box.Errors())
}

func TestExpressTimeoutIsRecoveredWithoutACharge(t *testing.T) {
	t.Parallel()
	c, key := newAccount(t), rig.NewKey()
	c.timeOut("expressValuation", express, key)
	recovered := rig.As[work](c.Post(express, aFlat, key).Is(200))
	assert.Empty(t, c.box.Verdict().Findings)
	assert.Equal(t, []work{recovered}, rig.Read[struct{ Items []work }](c.Client, "/works").Items)
	assert.Equal(t, recovered.ID, idOf(c.Post(express, aFlat, key).Is(200)))
	assert.Equal(t, 1, c.charges())

	assert.NotEqual(t, recovered.ID, idOf(c.Post(express, aFlat, rig.NewKey())), "it is found by its key")
	c.box.Advance(24 * time.Hour)
	c.timeOut("expressValuation", express, key)
	assert.NotEqual(t, recovered.ID, idOf(c.Post(express, aFlat, key).Is(200)), "and only while that lives")
	assert.Equal(t, 3, c.charges())
}

func TestInterruptedJobFreesItsKeyAndChargesNothing(t *testing.T) {
	t.Parallel()
	c, key := accountOf(t, rig.Shared(t), time.Minute), rig.NewKey()
	c.box.Arm("createPlanning", "fail_operation", `"code": "interrupted"`)
	first := idOf(c.Post("/planning/create", aFlat, key, asJob).Is(202))
	assert.Equal(t, first, idOf(c.Post("/planning/create", aFlat, key, asJob).Is(202)))
	c.box.Advance(time.Minute)
	assert.Equal(t, work{ID: first, Status: "failed", Tool: "createPlanning", Code: "interrupted"}, rig.Read[work](c.Client, "/jobs/"+first))
	assert.Zero(t, c.charges())
	assert.Zero(t, c.Count("/works"))

	assert.NotEqual(t, first, idOf(c.Post("/planning/create", aFlat, key, asJob).Is(202)))
	c.box.Advance(time.Minute)
	assert.Equal(t, 1, c.charges())
	assert.Empty(t, c.box.Errors())
}

func TestJobThatFailsOtherwiseKeepsItsKey(t *testing.T) {
	t.Parallel()
	c, key := newAccount(t), rig.NewKey()
	c.box.Arm("reportValuation", "fail_operation", `"code": "bad_address"`)
	first := idOf(c.Post(report, aFlat, key, asJob).Is(202))
	assert.Equal(t, "bad_address", rig.Read[work](c.Client, "/jobs/"+first).Code)
	assert.Equal(t, first, idOf(c.Post(report, aFlat, key, asJob).Is(202)))
	assert.Zero(t, c.charges())
}
