package core_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

func TestOperationHoldsWhatItNeedsUntilItEnds(t *testing.T) {
	w := newWorld(t, nil)
	must(w, w.addShelf(named("held")))
	must(w, w.addShelf(named("glanced at")))
	must(w, w.addBox("a"))
	must(w, w.seal("a", onShelf("held"), onShelf("held"), core.Ref{Type: "shelf", ID: "glanced at", Weak: true}))

	assert.Contains(t, refused(w, refusal.InUse, w.deleteShelf("held")), `the box "a"`)
	assert.Empty(t, read(w, func(tx *core.Tx) ([]string, error) { return tx.Referrers("held", "box") }), "a hold is no reference")
	must(w, w.deleteShelf("glanced at"))
	w.advance(delay)
	must(w, w.deleteShelf("held"))
	refused(w, refusal.InvalidState, w.seal("a"))
}

func TestReferenceMustExistAndKeepsItsTargetUntilItsSourceIsGone(t *testing.T) {
	w := newWorld(t, nil)
	_, err := try(w, w.createBox("a", "s"))
	assert.EqualError(t, err, `shelf: there is no shelf with the id "s".`)

	must(w, w.addShelf(named("s")))
	must(w, w.createBox("a", "s"))
	must(w, w.deleteBox("a"))
	refused(w, refusal.InUse, w.deleteShelf("s"))
	w.advance(delay)
	must(w, w.deleteShelf("s"))
}

func TestClaimBelongsToOneResourceUntilItIsChangedOrDeleted(t *testing.T) {
	w := newWorld(t, nil)
	add := func(id, name string) call[*shelf] { return w.addShelf(api.Resource{ID: id, Name: name}) }
	rename := func(id, name string) call[*shelf] {
		return func(tx *core.Tx) (*shelf, error) { return w.shelves.Patch(tx, id, []byte(`{"name":"`+name+`"}`)) }
	}
	must(w, add("first", "x"))
	assert.Equal(t, `The shelf "x" (first) already has the name x.`, refused(w, refusal.AlreadyExists, add("second", "x")))
	must(w, add("second", "X"))
	must(w, add("no claim", ""))
	must(w, add("nor this", ""))
	refused(w, refusal.AlreadyExists, rename("second", "x"))

	must(w, rename("first", "x"))
	must(w, rename("first", "y"))
	must(w, rename("second", "x"))
	must(w, w.deleteShelf("first"))
	must(w, add("third", "y"))
	must(w, add("fourth", "y\x00é"))
	refused(w, refusal.AlreadyExists, add("fifth", "y\x00é"))
}

func TestQuotaCountsWhatASandboxMadeUntilItIsGone(t *testing.T) {
	w := newWorld(t, map[string]int{"shelves": 1, "boxes": 1})
	must(w, w.tagShelf("top")) // which stores a built-in one
	must(w, w.addShelf(named("s")))
	assert.Contains(t, refused(w, refusal.QuotaExceeded, w.addShelf(named("t"))), "quota on shelves is 1")
	must(w, w.tagShelf("s"))

	must(w, w.createBox("a", ""))
	refused(w, refusal.QuotaExceeded, w.createBox("b", ""))
	must(w, w.deleteBox("a"))
	refused(w, refusal.QuotaExceeded, w.createBox("b", ""))
	w.advance(delay)
	must(w, w.createBox("b", ""))

	none := newWorld(t, map[string]int{"boxes": 0})
	refused(none, refusal.QuotaExceeded, none.createBox("a", ""))
	must(none, none.addShelf(named("s")))
}

func TestVersionRisesOnceAStepEvenIfNothingChanged(t *testing.T) {
	w := newWorld(t, nil)
	for i, verb := range []core.Verb{core.Updated, core.Unchanged} {
		effects := must(w, func(tx *core.Tx) ([]core.Effect, error) {
			for range 2 {
				tagged, err := w.tagShelf("top")(tx)
				if err != nil {
					return nil, err
				}
				assert.EqualValues(t, 2+i, tagged.Version)
			}
			return tx.Effects, nil
		})
		assert.Equal(t, []core.Effect{{Verb: verb, Type: "shelf", ID: "top"}}, effects)
	}
	refused(w, refusal.InvalidState, w.deleteShelf("top"))
}
