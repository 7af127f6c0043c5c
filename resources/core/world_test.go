package core_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
)

// A shelf is made at once, and its name is a claim. Two are built in.
type shelf struct {
	api.Resource
	Tags api.Tags `json:"tags"`
}

// A box is made by an operation, and may stand on a shelf.
type box struct {
	api.Resource
	Shelf string `json:"shelf"`
}

const delay = 10 * time.Second

// A world is a sandbox with a frozen clock, in which operations take delay.
type world struct {
	t       testing.TB
	cloud   *core.Cloud
	sandbox *db.Sandbox
	shelves *core.Kind[shelf]
	boxes   *core.Machine[box]
	// finish and undo are the hooks of a box's seal action.
	finish, undo func(*core.Tx, *box) error
}

func newWorld(t testing.TB, quotas map[string]int) *world {
	nothing := func(*core.Tx, *box) error { return nil }
	w := &world{t: t, finish: nothing, undo: nothing}
	w.shelves = &core.Kind[shelf]{
		Type: "shelf", Quota: "shelves",
		Builtin: func(*db.Sandbox) []shelf { return []shelf{{Resource: named("top")}, {Resource: named("bottom")}} },
		Tags:    func(s *shelf) *api.Tags { return &s.Tags },
		Claim: func(s *shelf) string {
			if s.Name == "" {
				return ""
			}
			return "the name " + s.Name
		},
	}
	w.boxes = &core.Machine[box]{
		Kind: &core.Kind[box]{Type: "box", Quota: "boxes", Refs: func(b *box) []core.Ref { return []core.Ref{onShelf(b.Shelf)} }},
		Actions: map[string]core.Action[box]{"seal": {
			From: []string{core.Active}, Through: "sealing", To: "sealed",
			Finish: func(tx *core.Tx, b *box, _ core.Step) error { return w.finish(tx, b) },
			Undo:   func(tx *core.Tx, b *box, _ core.Step) error { return w.undo(tx, b) },
		}},
	}
	database, err := db.Open(t.Context(), db.Config{})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, database.Close()) })
	w.cloud, err = core.New(database, w.shelves, w.boxes)
	require.NoError(t, err)
	w.sandbox = &db.Sandbox{ID: "test", Frozen: true, OperationDelay: delay, Limits: store.Limits{Quotas: quotas}}
	require.NoError(t, database.CreateSandbox(w.sandbox, 0))
	return w
}

func named(name string) api.Resource { return api.Resource{ID: name, Name: name} }

func onShelf(id string) core.Ref { return core.Ref{Field: "shelf", Type: "shelf", ID: id} }

// A call is one request's work.
type call[V any] func(*core.Tx) (V, error)

func try[V any](w *world, c call[V]) (value V, err error) {
	err = w.cloud.Write(w.sandbox, func(tx *core.Tx) (err error) {
		value, err = c(tx)
		return err
	})
	return value, err
}

func must[V any](w *world, c call[V]) V {
	w.t.Helper()
	value, err := try(w, c)
	require.NoError(w.t, err)
	return value
}

// refused requires a conflict, and returns what it says.
func refused[V any](w *world, reason refusal.Reason, c call[V]) string {
	w.t.Helper()
	_, err := try(w, c)
	refused, ok := errors.AsType[*refusal.Error](err)
	require.True(w.t, ok, "got %v", err)
	require.Equal(w.t, reason, refused.Reason, refused.Detail)
	return refused.Detail
}

func read[V any](w *world, c call[V]) (value V) {
	w.t.Helper()
	require.NoError(w.t, w.cloud.Read(w.sandbox, func(tx *core.Tx) (err error) {
		value, err = c(tx)
		return err
	}))
	return value
}

// advance moves the clock, and leaves the settling to the next request.
func (w *world) advance(by time.Duration) {
	require.NoError(w.t, w.cloud.DB.Write(w.sandbox, func(tx *db.Tx) error { return tx.Advance(by) }))
}

func (w *world) age(at time.Time) time.Duration { return at.Sub(w.sandbox.CreatedAt) }

func (w *world) addShelf(r api.Resource) call[*shelf] {
	return func(tx *core.Tx) (*shelf, error) { return w.shelves.Add(tx, &shelf{Resource: r}) }
}

func (w *world) deleteShelf(id string) call[bool] {
	return func(tx *core.Tx) (bool, error) { return true, w.shelves.Delete(tx, id) }
}

func (w *world) tagShelf(id string) call[*shelf] {
	return func(tx *core.Tx) (*shelf, error) { return w.shelves.ReplaceTags(tx, id, api.Tags{"a": "b"}) }
}

// addBox makes a box that is active at once.
func (w *world) addBox(id string) call[*box] {
	return func(tx *core.Tx) (*box, error) { return w.boxes.Add(tx, &box{Resource: named(id)}) }
}

func (w *world) createBox(id, shelfID string) call[*api.Operation] {
	return func(tx *core.Tx) (*api.Operation, error) { return w.boxes.Create(tx, &box{named(id), shelfID}) }
}

func (w *world) seal(id string, needs ...core.Ref) call[*api.Operation] {
	return func(tx *core.Tx) (*api.Operation, error) {
		return w.boxes.Act(tx, id, "seal", core.Start[box]{Needs: needs})
	}
}

func (w *world) deleteBox(id string) call[*api.Operation] {
	return func(tx *core.Tx) (*api.Operation, error) { return w.boxes.Delete(tx, id) }
}

func (w *world) box(id string) *box {
	return read(w, func(tx *core.Tx) (*box, error) { return w.boxes.Find(tx, id) })
}

func (w *world) operation(started *api.Operation) *api.Operation {
	return read(w, func(tx *core.Tx) (*api.Operation, error) { return tx.Operation(started.ID) })
}
