package check_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/check"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/wire"
)

var (
	list   = &journal.Operation{ID: "list", Class: journal.ClassRead, Paged: true}
	create = &journal.Operation{ID: "create", Class: journal.ClassRequired, Async: true, KeyName: "Idempotency-Key"}
	clone  = &journal.Operation{ID: "clone", Class: journal.ClassRequired, Async: true}
	update = &journal.Operation{ID: "update", Class: journal.ClassConditional}
	rotate = &journal.Operation{ID: "rotate", Class: journal.ClassRepeats}
	value  = &journal.Operation{ID: "value", Class: journal.ClassRequired, AfterTimeout: "hold", API: "another"}
)

// offered are the wire's faults, and some of a server's own.
func offered() []fault.Row {
	need := func(met func(*journal.Operation) bool) fault.Need { return fault.Need{Met: met} }
	return append(wire.Rows(),
		fault.Row{Kind: fault.ErrorDuring}, fault.Row{Kind: fault.ConcurrentEdit},
		fault.Row{Kind: fault.FailOperation, Need: need(func(op *journal.Operation) bool { return op.Async })},
		fault.Row{Kind: fault.ProviderTimeout, Need: need((*journal.Operation).CanTimeOut)},
		fault.Row{Kind: fault.ShortPages, Need: need(func(op *journal.Operation) bool { return op.Paged })},
	)
}

// did is a request that succeeded.
func did(op *journal.Operation) journal.Entry {
	return journal.Entry{Operation: op, Key: "k", Committed: op.Writes(), Delivery: journal.Delivered}
}

// planned gives a plan by operation, as in "drop_after drop_after#2".
func planned(t *testing.T, b *check.Baseline, o check.Options) map[string]string {
	t.Helper()
	runs, err := b.Plan(&o, offered())
	require.NoError(t, err)
	plan := map[string]string{}
	for _, trial := range runs {
		name := strings.TrimSuffix(fmt.Sprint(trial.Scenario.Name, "#", trial.Occurrence), "#1")
		plan[trial.Operation] = strings.TrimSpace(plan[trial.Operation] + " " + name)
	}
	return plan
}

func TestThePlanFollowsTheFlags(t *testing.T) {
	page := did(list)
	page.Response = journal.NewCapture(nil, []byte(`{"items": [{"a": [1]}, {"cut`))
	b := baselineOf(page, did(&journal.Operation{}), did(create), did(update), did(create), did(clone), did(rotate), did(value))
	const (
		always   = "truncate error_after reject throttle"
		outages  = " outage drop_then_outage"
		keyed    = always + " drop_then_throttle error_during"
		perClass = " bad_gateway unavailable hang" + outages
	)
	type plan = map[string]string
	for name, c := range map[string]struct {
		options check.Options
		want    plan
	}{
		"by default": {check.Options{}, plan{
			"create": "drop_before drop_after drop_after#2 " + keyed + perClass,
			"update": "drop_before drop_after " + always + " concurrent_edit" + perClass,
			"clone":  "drop_before drop_after " + keyed + outages,
			"rotate": "drop_before drop_after " + always + perClass,
			"value":  "drop_before drop_after " + keyed + perClass,
			"list":   "reject", "*": "short_pages",
		}},
		"scenarios that must be named": {check.Options{Faults: []string{"provider_timeout", "fail_operation"}},
			plan{"create": "fail_operation", "clone": "fail_operation", "value": "provider_timeout"}},
		"error_during without a key": {check.Options{Faults: []string{"error_during"}, Options: run.Options{Operations: []string{"rotate"}}}, plan{"rotate": "error_during"}},
		"quick": {check.Options{Quick: true, Faults: []string{"truncate"}},
			plan{"create": "truncate", "update": "truncate", "rotate": "truncate", "value": "truncate"}},
		"quick, with names": {check.Options{Quick: true, Faults: []string{"reject"}, Options: run.Options{Operations: []string{"create", "clone"}}},
			plan{"create": "reject", "clone": "reject"}},
		"a run brings along the one it is judged against": {check.Options{Faults: []string{"hang"}, Options: run.Options{Operations: []string{"create"}, Occurrence: 2}},
			plan{"create": "drop_after#2 hang#2"}},
		"unless that is skipped": {check.Options{Faults: []string{"hang"}, Options: run.Options{Operations: []string{"create"}, Skip: []string{"drop_after"}}}, plan{"create": "hang"}},
		"a read brings every write": {check.Options{Options: run.Options{Operations: []string{"list"}, Skip: []string{"value", "clone"}}},
			plan{"create": "reject", "update": "reject", "rotate": "reject", "list": "reject"}},
		"thorough, on a read": {check.Options{Thorough: true, Faults: []string{"drop_before", "truncate", "throttle"}, Options: run.Options{Operations: []string{"list"}}},
			plan{"list": "drop_before truncate throttle"}},
		"thorough, on a write": {check.Options{Thorough: true, Options: run.Options{Operations: []string{"rotate"}}},
			plan{"rotate": "drop_before drop_after " + always + perClass + " throttle_date"}},
	} {
		assert.Equal(t, c.want, planned(t, b, c.options), name)
	}

	for want, o := range map[string]check.Options{
		"concurrent_edit fits none of the writes": {Faults: []string{"reject", "concurrent_edit"}, Options: run.Options{Operations: []string{"create"}}},
		"create fits none of the scenarios":       {Faults: []string{"concurrent_edit"}, Options: run.Options{Operations: []string{"create", "update"}}},
		"crash needs a resumable command":         {Faults: []string{"crash"}},
		"no run to make, with --occurrence 3":     {Options: run.Options{Occurrence: 3}},
	} {
		_, err := b.Plan(&o, offered())
		assert.ErrorContains(t, err, want)
	}
}

func TestEachCallSiteIsHitAndDropAfterHitsEveryRequest(t *testing.T) {
	sent := func(key, body string) journal.Entry {
		e := did(create)
		e.Key = key
		e.Request = journal.NewCapture(nil, []byte(body))
		return e
	}
	b := baselineOf(sent("a", `{"to": 1}`), sent("b", `{"to": 2}`), sent("", `{"to": 3}`), sent("c", `{"to": 4, "cc": [5]}`),
		sent("d", `{"cc": [6, 7], "to": 8}`))

	got := planned(t, b, check.Options{Faults: []string{"drop_after", "reject"}})["create"]

	assert.Equal(t, "drop_after drop_after#2 drop_after#3 drop_after#4 drop_after#5 reject reject#3 reject#4", got)
}

func TestTheOutagesHitOneWriteOfEachClassOfACommandWithMany(t *testing.T) {
	another := &journal.Operation{ID: "another", Class: journal.ClassRepeats}
	b := baselineOf(did(create), did(clone), did(update), did(rotate), did(another), did(value))

	plan := planned(t, b, check.Options{})

	for operation, isHit := range map[string]bool{"create": true, "clone": false, "rotate": true, "another": false, "value": true} {
		assert.Equal(t, isHit, strings.Contains(plan[operation], "outage"), operation)
	}
}

func TestARefusedWriteGetsOnlyScenariosThatCanFire(t *testing.T) {
	refused := func(op *journal.Operation, reach journal.Reach) journal.Entry {
		return journal.Entry{Operation: op, Reach: reach}
	}
	b := baselineOf(refused(create, journal.ReachedWire), did(create), refused(clone, journal.ReachedNothing), refused(update, journal.ReachedHandler))
	assert.Equal(t, map[string]string{"create": "truncate#2 reject reject#2 error_during#2", "update": "truncate reject"},
		planned(t, b, check.Options{Faults: []string{"truncate", "reject", "error_during"}}))
}

func TestOnlyRequestsThatBothCleanRunsMadeArePlanned(t *testing.T) {
	b := check.NewBaseline(observed(did(create), did(create), did(update)), observed(did(create), did(rotate)), true)
	assert.Equal(t, map[string]string{"create": "drop_after crash"}, planned(t, b, check.Options{Faults: []string{"drop_after", "crash"}}))
}

func TestTheEstimateCountsWaitsAndJobs(t *testing.T) {
	trials, err := baselineOf(did(create)).Plan(&check.Options{Faults: []string{"throttle", "drop_after"}}, offered())
	require.NoError(t, err)
	r := &run.Report{Method: &run.Profile{Options: &run.Options{Jobs: 1}}}
	r.Clean.Exit.Duration = 3 * time.Second
	for _, trial := range trials {
		r.Runs = append(r.Runs, &trial.Run)
	}
	assert.Equal(t, 7200*time.Millisecond, r.Estimate())
	r.Method.Options.Jobs = 16
	assert.Equal(t, 4*time.Second, r.Estimate())
	r.Share(r.Runs)
	assert.Equal(t, 4200*time.Millisecond, r.Estimate())
}

func TestTheEstimateCountsBothExecutionsOfACrash(t *testing.T) {
	resumable := check.NewBaseline(observed(did(create)), observed(did(create)), true)
	trials, err := resumable.Plan(&check.Options{Faults: []string{"crash"}}, offered())
	require.NoError(t, err)
	r := &run.Report{Method: &run.Profile{Options: &run.Options{Jobs: 1}}, Runs: []*run.Run{&trials[0].Run}}
	r.Clean.Exit.Duration = 3 * time.Second

	assert.Equal(t, 6200*time.Millisecond, r.Estimate())
}

func TestACommandWithManyWritesIsAskedToWaitOnEachButOnlyOnceByAProxy(t *testing.T) {
	another := &journal.Operation{ID: "another", Class: journal.ClassRepeats}
	b := baselineOf(did(create), did(clone), did(update), did(rotate), did(another), did(value))
	waiting := func(o check.Options, scenario string) (operations []string) {
		trials, err := b.Plan(&o, offered())
		require.NoError(t, err)
		for _, trial := range trials {
			if trial.Scenario.Name == scenario && trial.Delay > 0 {
				operations = append(operations, trial.Operation)
			}
		}
		return operations
	}

	assert.Len(t, waiting(check.Options{}, "throttle"), 6)
	assert.Equal(t, []string{"create", "value"}, waiting(check.Options{}, "unavailable"), "one of each API")
	assert.Len(t, waiting(check.Options{Thorough: true}, "unavailable"), 6)
}
