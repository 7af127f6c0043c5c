package core_test

import (
	"errors"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
)

func (w *world) createBoxes(count int) {
	must(w, func(tx *core.Tx) (_ bool, err error) {
		for i := 0; i < count && err == nil; i++ {
			_, err = w.createBox(strconv.Itoa(i), "")(tx)
		}
		return true, err
	})
}

// stored counts the active resources, and the operations that have not been swept. It settles nothing.
func (w *world) stored() (active, operations int) {
	require.NoError(w.t, w.cloud.DB.Read(w.sandbox, func(tx *db.Tx) (err error) {
		all, listErr := tx.Store.OperationDocuments(store.OperationQuery{Listed: true})
		active, err = tx.Store.CountResources(store.ResourceQuery{Statuses: []string{core.Active}})
		operations = len(all)
		return errors.Join(listErr, err)
	}))
	return active, operations
}

func TestABacklogIsSettledBeforeTheRequestAndKeptIfThatFails(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	w.createBoxes(400)
	w.advance(delay)

	require.EqualError(t, w.cloud.Write(w.sandbox, func(tx *core.Tx) error {
		last, err := w.boxes.Get(tx, "399")
		require.NoError(t, err)
		return errors.New(last.Status)
	}), core.Active)

	active, _ := w.stored()
	assert.Equal(t, 400, active)
}

// unfinishedFor makes a box's seal take so many batches, and calls each in every one.
func (w *world) unfinishedFor(batches int, each func(*core.Tx, *box)) {
	w.finish = func(tx *core.Tx, b *box) error {
		each(tx, b)
		if batches--; batches <= 0 {
			return nil
		}
		tx.AddCost(store.BatchCost)
		return core.ErrUnfinished
	}
}

func TestAnUnfinishedOperationGoesOnAtTheSameTimeAndBeforeAnyOther(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	var calls []string
	w.unfinishedFor(3, func(tx *core.Tx, b *box) {
		calls, b.Name = append(calls, b.Name+" at "+w.age(tx.Now).String()), b.Name+"+"
	})
	must(w, w.addBox("a"))
	must(w, w.addBox("b"))
	started := must(w, w.seal("a"))
	must(w, w.seal("b"))
	w.advance(time.Hour)

	assert.Equal(t, api.OperationStatusSucceeded, w.operation(started).Status)
	assert.Equal(t, []string{"a at 10s", "a+ at 10s", "a++ at 10s", "b at 10s"}, calls)
	assert.Equal(t, "sealed", w.box("a").Status)
}

func TestABacklogThatManyRequestsMeetIsSettledOnceAndBeforeEach(t *testing.T) {
	t.Parallel()
	w, batches := newWorld(t, nil), 0
	w.unfinishedFor(10, func(*core.Tx, *box) { batches++ })
	must(w, w.addBox("a"))
	must(w, w.seal("a"))
	w.advance(delay)

	var all sync.WaitGroup
	for range 50 {
		all.Go(func() {
			b, err := try(w, func(tx *core.Tx) (*box, error) { return w.boxes.Get(tx, "a") })
			if assert.NoError(t, err) {
				assert.Equal(t, "sealed", b.Status)
			}
		})
	}
	all.Wait()
	assert.Equal(t, 10, batches)
}

func TestAnOperationIsKeptFor30DaysFromWhenItIsFoundEnded(t *testing.T) {
	t.Parallel()
	const month = 30 * 24 * time.Hour
	w := newWorld(t, nil)
	started := must(w, w.createBox("a", ""))
	w.createBoxes(3)
	w.advance(12 * month)
	assert.Equal(t, delay, w.age(*w.operation(started).FinishedAt))
	running := must(w, func(tx *core.Tx) (*api.Operation, error) {
		tx.Sandbox.OperationDelay = 2 * month
		return w.seal("a")(tx)
	})

	w.advance(month - time.Microsecond)
	require.NoError(t, w.cloud.Sweep(t.Context()))
	assert.Equal(t, started.ID, w.operation(started).ID)

	w.advance(time.Microsecond)
	_, err := try(w, func(tx *core.Tx) (*api.Operation, error) { return tx.Operation(started.ID) })
	require.ErrorContains(t, err, "There is no operation")
	for _, list := range []func(*core.Tx, core.Query) (*core.Page[api.Operation], error){(*core.Tx).Operations, (*core.Tx).LatestOperations} {
		page := read(w, func(tx *core.Tx) (*core.Page[api.Operation], error) { return list(tx, core.Query{}) })
		require.Len(t, page.Items, 1)
		assert.Equal(t, running.ID, page.Items[0].ID)
	}
	require.NoError(t, w.cloud.Sweep(t.Context()))
	_, operations := w.stored()
	assert.Equal(t, 1, operations)
}

func TestAPageEndsAtItsSizeAndItsCursorLosesNothing(t *testing.T) {
	t.Parallel()
	const mebibyte = 1 << 20
	w := newWorld(t, nil)
	for i, size := range []int{0, 3 * mebibyte, 0, mebibyte, 0, 0, 5 * mebibyte, 2 * mebibyte, 2 * mebibyte} {
		must(w, func(tx *core.Tx) (*box, error) {
			return w.boxes.Add(tx, &box{Resource: api.Resource{ID: strconv.Itoa(i), Name: strings.Repeat("a", size)}})
		})
	}
	for limit, want := range map[int][]string{1000: {"0123", "456", "78"}, 2: {"01", "23", "45", "6", "78"}} {
		var pages []string
		for q := (core.Query{Limit: limit}); pages == nil || q.Cursor != ""; {
			page, ids := read(w, func(tx *core.Tx) (*core.Page[box], error) { return w.boxes.List(tx, q) }), ""
			for _, item := range page.Items {
				ids += item.ID
			}
			pages, q.Cursor = append(pages, ids), page.NextCursor
		}
		assert.Equal(t, want, pages)
	}
}

func TestAFailedStepLeavesNothingOnAResourceThatABacklogCarries(t *testing.T) {
	t.Parallel()
	w, seals := newWorld(t, nil), 0
	w.boxes.Bulk = "shelf"
	w.boxes.Next = func(b *box) string {
		if b.ID == "carried" && len(b.Name) < len("carried+++") && seals < 100 {
			b.Status = core.Active
			return "seal"
		}
		return ""
	}
	w.finish = func(_ *core.Tx, b *box) error {
		if seals++; b.Name == "carried+" {
			b.Name = "spoilt"
			return errors.New("no tape")
		}
		b.Name += "+"
		return nil
	}
	w.undo = func(_ *core.Tx, b *box) error { b.Name += "-"; return nil }
	w.createBoxes(300) // the backlog
	must(w, w.addBox("carried"))
	must(w, w.seal("carried"))
	w.advance(time.Hour)

	b := w.box("carried")

	assert.Equal(t, api.Resource{ID: b.ID, Name: "carried+-+", Status: "sealed", Version: 5, CreatedAt: b.CreatedAt, UpdatedAt: b.CreatedAt.Add(3 * delay)}, b.Resource)
	assert.Greater(t, seals, 3, "the batch was not done again, so nothing was carried")
}
