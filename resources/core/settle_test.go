package core_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

func TestOperationEndsAtItsDueTimeAndNotBefore(t *testing.T) {
	w := newWorld(t, nil)
	started := must(w, w.createBox("a", ""))
	w.advance(delay - time.Microsecond)
	assert.Equal(t, core.Creating, w.box("a").Status)
	assert.Equal(t, api.OperationStatusRunning, w.operation(started).Status)

	w.advance(time.Microsecond)
	assert.Equal(t, core.Active, w.box("a").Status)
	assert.EqualValues(t, 2, w.box("a").Version)
	assert.Equal(t, api.OperationStatusSucceeded, w.operation(started).Status)
}

func TestSettlingGoesByDueTimeThenByAgeAndStampsEachStep(t *testing.T) {
	w := newWorld(t, nil)
	var steps []string
	w.finish = func(tx *core.Tx, b *box) error {
		steps = append(steps, fmt.Sprint(b.ID, " at ", w.age(tx.Now)))
		return nil
	}
	for _, id := range []string{"a", "b", "c", "slow"} {
		must(w, w.addBox(id))
	}
	slow := must(w, func(tx *core.Tx) (*api.Operation, error) {
		tx.Sandbox.OperationDelay = time.Minute
		return w.seal("slow")(tx)
	})
	must(w, w.seal("c"))
	must(w, w.seal("a"))
	w.advance(time.Second)
	must(w, w.seal("b"))

	w.advance(time.Hour)
	assert.Equal(t, time.Minute, w.age(*w.operation(slow).FinishedAt))
	assert.Equal(t, 11*time.Second, w.age(w.box("b").UpdatedAt))
	assert.Equal(t, []string{"c at 10s", "a at 10s", "b at 11s", "slow at 1m0s"}, steps)
}

func TestOperationThatAStepStartsCountsFromThatStep(t *testing.T) {
	w := newWorld(t, nil)
	w.finish = func(tx *core.Tx, _ *box) error {
		_, err := w.createBox("next", "")(tx)
		return err
	}
	must(w, w.addBox("a"))
	must(w, w.seal("a"))
	w.advance(time.Hour)
	next := w.box("next")
	assert.Equal(t, []time.Duration{delay, 2 * delay}, []time.Duration{w.age(next.CreatedAt), w.age(next.UpdatedAt)})
}

func TestWhatAFailedReadSettledIsKept(t *testing.T) {
	w, finished := newWorld(t, nil), 0
	w.finish = func(*core.Tx, *box) error { finished++; return nil }
	must(w, w.addBox("a"))
	must(w, w.seal("a"))
	w.advance(delay)
	require.Error(t, w.cloud.Read(w.sandbox, func(*core.Tx) error { return errors.New("not found") }))
	assert.Equal(t, "sealed", w.box("a").Status)
	assert.Equal(t, 1, finished)
}

func TestStepThatFailsLeavesNothingAndBlocksNoOther(t *testing.T) {
	works, fails, panics := func() error { return nil }, func() error { return errors.New("no tape") }, func() error { panic("no tape") }
	for name, c := range map[string]struct {
		finish, undo func() error
		code, status string
	}{
		"it is refused":       {func() error { return refusal.InUse.Errorf("no tape") }, works, "in_use", core.Active},
		"it fails":            {fails, works, "internal", core.Active},
		"it panics":           {panics, works, "internal", core.Active},
		"its undo fails too":  {fails, fails, "internal", core.Errored},
		"its undo panics too": {panics, panics, "internal", core.Errored},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, nil)
			w.undo = func(*core.Tx, *box) error { return c.undo() }
			w.finish = func(tx *core.Tx, b *box) error {
				if b.ID != "bad" {
					return nil
				}
				_, err := w.addBox("partial")(tx)
				return errors.Join(err, c.finish())
			}
			must(w, w.addShelf(named("held")))
			must(w, w.addBox("bad"))
			must(w, w.addBox("good"))
			started := must(w, w.seal("bad", onShelf("held")))
			must(w, w.seal("good"))
			w.advance(delay)

			ended := w.operation(started)
			require.Equal(t, api.OperationStatusFailed, ended.Status)
			assert.Equal(t, c.code, ended.Error.Code)
			assert.Contains(t, ended.Error.Message, "no tape")
			assert.Equal(t, c.status, w.box("bad").Status)
			assert.Equal(t, "sealed", w.box("good").Status)
			assert.Nil(t, w.box("partial"))
			must(w, w.deleteShelf("held"))
			must(w, w.deleteBox("bad"))
			w.advance(delay)
			assert.Nil(t, w.box("bad"))
		})
	}
}

func TestInjectedFailureHitsOnlyTheFirstOperationOfACall(t *testing.T) {
	w := newWorld(t, nil)
	var first *api.Operation
	must(w, func(tx *core.Tx) (_ *api.Operation, err error) {
		tx.FailNextOperation("no_capacity")
		if first, err = w.createBox("a", "")(tx); err != nil {
			return nil, err
		}
		return w.createBox("b", "")(tx)
	})
	w.advance(delay)
	assert.Equal(t, "no_capacity", w.operation(first).Error.Code)
	assert.Equal(t, []string{core.Errored, core.Active}, []string{w.box("a").Status, w.box("b").Status})
}

func TestDeleteSupersedesTheRunningOperation(t *testing.T) {
	w := newWorld(t, nil)
	var hooks []string
	w.finish = func(*core.Tx, *box) error { hooks = append(hooks, "finish"); return nil }
	w.undo = func(*core.Tx, *box) error { hooks = append(hooks, "undo"); return nil }
	must(w, w.addShelf(named("held")))
	must(w, w.addBox("a"))
	sealing := must(w, w.seal("a", onShelf("held")))
	assert.Contains(t, refused(w, refusal.ResourceBusy, w.seal("a")), sealing.ID)

	deleting := must(w, w.deleteBox("a"))
	assert.Equal(t, "superseded", w.operation(sealing).Error.Code)
	assert.Equal(t, core.Deleting, w.box("a").Status)
	assert.Equal(t, deleting.ID, must(w, w.deleteBox("a")).ID, "a second delete joins the first")
	must(w, w.deleteShelf("held"))

	w.advance(delay)
	assert.Nil(t, w.box("a"))
	assert.Equal(t, api.OperationStatusSucceeded, w.operation(deleting).Status)
	assert.Equal(t, []string{"undo"}, hooks)
}
