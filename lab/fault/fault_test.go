package fault_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/wire"
)

var (
	create     = &journal.Operation{ID: "createVolume", Class: journal.ClassRequired, Async: true}
	update     = &journal.Operation{ID: "updateVolume", Class: journal.ClassConditional, Editable: true}
	get        = &journal.Operation{ID: "getVolume", Class: journal.ClassRead}
	operations = []*journal.Operation{create, update, get}

	write = fault.Need{Met: (*journal.Operation).Writes, What: "a write"}
	kinds = append(wire.Rows(),
		fault.Row{Kind: fault.Hold, Need: write, Waits: true, Delay: fault.MaxDelay},
		fault.Row{Kind: fault.ErrorDuring, Need: write, Status: 504, Waits: true, Delay: time.Second},
		fault.Row{Kind: fault.Interrupt, Need: write},
		fault.Row{Kind: fault.ConcurrentEdit, Need: fault.Need{Met: func(op *journal.Operation) bool { return op.Editable }}},
		fault.Row{Kind: fault.ProviderTimeout, Need: fault.Need{Met: (*journal.Operation).CanTimeOut, What: "a charged call"}},
	)
)

func arm(t *testing.T, table *fault.Table, spec fault.Spec) string {
	t.Helper()
	f, err := table.Arm(spec, kinds, operations)
	require.NoError(t, err)
	return f.ID
}

// hits sends requests that get to where any fault acts, and returns the kind that hit each.
func hits(table *fault.Table, requests ...*journal.Operation) []fault.Kind {
	hitBy := make([]fault.Kind, len(requests))
	for i, op := range requests {
		if hit := table.Choose(&journal.Entry{Operation: op}); hit != nil {
			hit.Fire()
			hit.Done()
			hitBy[i] = hit.Kind
		}
	}
	return hitBy
}

// hold starts a request that a fault holds, and returns how its wait ends.
func hold(t *testing.T, table *fault.Table, key string) <-chan error {
	t.Helper()
	hit := table.Choose(&journal.Entry{Operation: create})
	require.NoError(t, hit.Hold(key))
	ended := make(chan error, 1)
	go func() {
		ended <- hit.Wait(t.Context())
		hit.Done()
	}()
	return ended
}

func TestFaultsAreCountedAndTheOldestWins(t *testing.T) {
	var table fault.Table
	arm(t, &table, fault.Spec{Operation: "createVolume", Kind: fault.DropAfter, Skip: 1, Times: 2})
	arm(t, &table, fault.Spec{Operation: "createVolume", Kind: fault.Reject, Skip: 2})
	assert.Equal(t, []fault.Kind{"", "", fault.DropAfter, fault.DropAfter, fault.Reject, ""},
		hits(&table, create, update, create, create, create, create))
	assert.Equal(t, 2, table.List()[0].Hits)
}

func TestAStarMatchesTheWritesThatTheKindAppliesTo(t *testing.T) {
	var table fault.Table
	arm(t, &table, fault.Spec{Operation: "*", Kind: fault.ConcurrentEdit, Times: 9})
	arm(t, &table, fault.Spec{Operation: "*", Kind: fault.Reject, Times: 9})
	assert.Equal(t, []fault.Kind{"", fault.Reject, fault.ConcurrentEdit}, hits(&table, get, create, update))
}

func TestAFaultThatIsNotReachedIsNotSpent(t *testing.T) {
	var table fault.Table
	arm(t, &table, fault.Spec{Operation: "createVolume", Kind: fault.Interrupt})
	first := table.Choose(&journal.Entry{Operation: create})
	assert.Nil(t, table.Choose(&journal.Entry{Operation: create}), "it is set aside meanwhile")
	first.Done()
	assert.Zero(t, table.List()[0].Hits)
	assert.Equal(t, []fault.Kind{fault.Interrupt, ""}, hits(&table, create, create))
}

func TestAWrongSpecNamesItsField(t *testing.T) {
	for want, spec := range map[string]fault.Spec{
		`operation: there is no operation "create_volume"; did you mean createVolume`: {Operation: "create_volume", Kind: fault.Hold},
		`kind: there is no kind of fault "drop"; did you mean drop_after or`:          {Operation: "*", Kind: "drop"},
		"use one of reject, drop_before":                                              {Operation: "*", Kind: "xyzzy"},
		"kind: hold needs a write":                                                    {Operation: "getVolume", Kind: fault.Hold},
		"kind: provider_timeout needs a charged call":                                 {Operation: "createVolume", Kind: fault.ProviderTimeout},
		"status: must be 429, or from 500":                                            {Operation: "*", Kind: fault.Reject, Status: 404},
		"status: must be from 500":                                                    {Operation: "*", Kind: fault.ErrorAfter, Status: 429},
		"delay_ms: truncate takes no delay_ms":                                        {Operation: "*", Kind: fault.Truncate, Delay: new(time.Second)},
		"delay_ms: must be from 0 to 300000":                                          {Operation: "*", Kind: fault.Delay, Delay: new(time.Hour)},
		"skip: must not be negative":                                                  {Operation: "*", Kind: fault.Delay, Skip: -1},
	} {
		_, err := new(fault.Table).Arm(spec, kinds, operations)
		var invalid *fault.InvalidError
		require.ErrorAs(t, err, &invalid, want)
		assert.ErrorContains(t, err, want)
	}
}

func TestAWaitLastsItsDelayOrItsKindsDefault(t *testing.T) {
	for want, spec := range map[time.Duration]fault.Spec{
		time.Second:     {Kind: fault.ErrorDuring},
		5 * time.Minute: {Kind: fault.Hold},
		3 * time.Second: {Kind: fault.Hold, Delay: new(3 * time.Second)},
	} {
		synctest.Test(t, func(t *testing.T) {
			var table fault.Table
			spec.Operation = "*"
			arm(t, &table, spec)
			start := time.Now()
			require.NoError(t, <-hold(t, &table, "k"))
			assert.Equal(t, want, time.Since(start))
		})
	}
}

func TestReleaseLetsHeldRequestsRunAndResetEndsThem(t *testing.T) {
	var table fault.Table
	id := arm(t, &table, fault.Spec{Operation: "*", Kind: fault.Hold, Times: 3})
	first := hold(t, &table, "a")
	f, err := table.Await(t.Context(), id, 1)
	require.NoError(t, err)
	assert.Equal(t, 1, f.Held)

	f, err = table.Release(t.Context(), id)
	require.NoError(t, err)
	assert.Zero(t, f.Held)
	require.NoError(t, <-first)

	second, late := hold(t, &table, "b"), table.Choose(&journal.Entry{Operation: create})
	require.NoError(t, table.Reset(t.Context()))
	require.ErrorIs(t, <-second, fault.ErrEnded)
	require.ErrorIs(t, late.Hold("c"), fault.ErrEnded)
	_, err = table.Release(t.Context(), id)
	assert.ErrorIs(t, err, fault.ErrNotFound)
}

func TestUntilRetriedEndsWithTheFirstRetryOrAnotherWrite(t *testing.T) {
	var table fault.Table
	arm(t, &table, fault.Spec{Operation: "*", Kind: fault.ErrorDuring, UntilRetried: true, Delay: new(time.Minute), Times: 2})
	hold(t, &table, "a")
	require.NoError(t, table.FoundInFlight(t.Context(), "other"))
	assert.Equal(t, 1, table.List()[0].Held)
	require.NoError(t, table.FoundInFlight(t.Context(), "a"))
	assert.Zero(t, table.List()[0].Held)

	hold(t, &table, "b")
	require.NoError(t, table.Committed(t.Context(), nil))
	assert.Zero(t, table.List()[0].Held)
}

func TestLimitsAreRefusedByName(t *testing.T) {
	var table fault.Table
	for range fault.MaxFaults {
		arm(t, &table, fault.Spec{Operation: "*", Kind: fault.Hold, Times: 2})
	}
	_, err := table.Arm(fault.Spec{Operation: "*", Kind: fault.Hold}, kinds, operations)
	require.ErrorContains(t, err, "at most 100 faults")

	for range fault.MaxHeld {
		hold(t, &table, "")
	}
	require.ErrorContains(t, table.Choose(&journal.Entry{Operation: create}).Hold(""), "at most 100 requests")
	require.NoError(t, table.Close(t.Context()))
}

func TestAnOutageLetsOtherRequestsBy(t *testing.T) {
	var table fault.Table
	rows := []fault.Row{{Kind: fault.Outage, Waits: true, Delay: fault.MaxDelay, Lasts: true}}
	_, err := table.Arm(fault.Spec{Operation: "send", Kind: fault.Outage, Times: 2}, rows, nil)
	require.NoError(t, err)
	send := &journal.Operation{ID: "send", Class: journal.ClassOptional}
	isHit := func(key, content string) bool {
		hit := table.Choose(&journal.Entry{Operation: send, Key: key, Fingerprint: content})
		if hit != nil {
			hit.Fire()
			hit.Done()
		}
		return hit != nil
	}
	require.True(t, isHit("a", "to ann"))
	require.True(t, isHit("", "to bob"))

	assert.True(t, isHit("a", "to ann, again"))
	assert.True(t, isHit("", "to bob"))
	assert.False(t, isHit("b", "to ann"))
	assert.False(t, isHit("", "to eve"))
}
