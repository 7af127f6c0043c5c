package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
)

// maxMistakes bounds the mistakes that the refusal of a state names.
const maxMistakes = 10

// Schemas holds a resource's document against the schema of its type, if it has one.
type Schemas func(resourceType string, document []byte) []refusal.FieldError

// Try turns a state into contents, or refuses it with a [refusal.Invalid] whose fields are paths in it, such as
// resources.volume.3.size_gb. The sandbox gives the clock.
//
// It builds the state in a database of its own, where the kinds' rules run as they do for a request. So it keeps
// no sandbox waiting, and what it returns needs no further check.
// It uses up the state's documents.
func (c *Cloud) Try(ctx context.Context, state State, like *db.Sandbox, schemas Schemas) (contents *Contents, err error) {
	scratch, err := db.Open(ctx, db.Config{})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()
	cloud, err := New(scratch, slices.Collect(maps.Values(c.definitions))...)
	if err != nil {
		return nil, err
	}
	sandbox, err := scratch.Sandbox(store.DefaultSandbox)
	if err != nil {
		return nil, err
	}
	err = scratch.Write(sandbox, func(tx *db.Tx) (err error) {
		if err := tx.Replace(like); err != nil {
			return err
		}
		t := &trial{Tx: cloud.begin(tx), ctx: ctx, state: state, schemas: schemas, paths: map[string]string{}, builtins: map[string]storage{}}
		// Each pass may rely on all that the earlier ones have checked.
		for _, pass := range []func(){t.readResources, t.storeOperations, t.storeResources, t.checkResources, t.rehearseOperations} {
			pass()
			if t.failure != nil || t.mistakes != nil {
				return cmp.Or(t.failure, refusal.Invalid(t.mistakes...))
			}
		}
		contents, err = t.Contents(math.MaxInt64)
		return err
	})
	return contents, err
}

// A trial is one run of [Cloud.Try].
type trial struct {
	*Tx
	ctx     context.Context
	state   State
	schemas Schemas

	entries  []*entry
	paths    map[string]string  // of the resources, by id
	builtins map[string]storage // the kinds of the built-in resources, by id

	mistakes []refusal.FieldError
	failure  error // of the server's own
}

// at runs the checks of one path in the state, and notes what they refuse. Once there is enough to say, it runs no more.
func (t *trial) at(path string, check func() error) {
	t.failure = cmp.Or(t.failure, t.ctx.Err())
	if t.failure != nil || len(t.mistakes) >= maxMistakes {
		return
	}
	err := check()
	refused, ok := errors.AsType[*refusal.Error](err)
	if !ok {
		t.failure = err
		return
	}
	fields := refused.Fields
	if fields == nil {
		fields = []refusal.FieldError{{Message: strings.TrimSuffix(refused.Detail, ".")}}
	}
	for _, wrong := range fields[:min(len(fields), maxMistakes-len(t.mistakes))] {
		t.mistakes = append(t.mistakes, refusal.FieldError{Field: strings.TrimSuffix(path+"."+wrong.Field, "."), Message: wrong.Message})
	}
}

func (t *trial) eachEntry(check func(*entry) error) {
	for _, e := range t.entries {
		t.at(t.paths[e.value.Meta().ID], func() error { return check(e) })
	}
}

func (t *trial) eachOperation(check func(*savedOperation) error) {
	for i := range t.state.Operations {
		t.at(fmt.Sprint("operations.", i), func() error { return check(&t.state.Operations[i]) })
	}
}
