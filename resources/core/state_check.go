package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
)

// maxMistakes bounds the mistakes that the refusal of a state names.
const maxMistakes = 10

// Schemas holds a resource's document against the schema of its type, if it has one.
type Schemas func(resourceType string, document []byte) []refusal.FieldError

// CheckState turns a state into contents, or refuses it with a [refusal.Invalid] whose fields are paths in it, such as
// resources.volume.3.size_gb. The sandbox gives the clock.
//
// It builds the state in a database of its own, where the kinds' rules run as they do for a request. So it keeps
// no sandbox waiting, and what it returns needs no further check.
// It uses up the state's documents.
func (c *Cloud) CheckState(
	ctx context.Context, state State, like *db.Sandbox, schemas Schemas,
) (contents *Contents, err error) {
	scratch, err := db.Open(ctx, db.Config{})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()
	cloud, err := New(scratch, c.definitions...)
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
		check := &stateCheck{
			Tx: cloud.begin(tx), ctx: ctx, state: state, schemas: schemas,
			paths: map[string]string{}, builtins: map[string]anyKind{},
		}
		contents, err = check.run()
		return err
	})
	return contents, err
}

// A stateCheck is one run of [Cloud.CheckState].
type stateCheck struct {
	*Tx
	ctx     context.Context
	state   State
	schemas Schemas

	entries  []*entry
	paths    map[string]string  // of the resources, by id
	builtins map[string]anyKind // the kinds of the built-in resources, by id

	mistakes refusal.Fields
	failure  error // of the server's own
}

// run makes passes, each of which may rely on all that the earlier ones have checked.
func (c *stateCheck) run() (*Contents, error) {
	passes := []func(){c.readResources, c.storeOperations, c.storeResources, c.checkResources, c.rehearseOperations}
	for _, pass := range passes {
		pass()
		if err := cmp.Or(c.failure, refusal.Invalid(c.mistakes...)); err != nil {
			return nil, err
		}
	}
	return c.Contents(math.MaxInt64)
}

// at runs the checks of one path in the state, and notes what they refuse. Once there is enough to say, it runs no more.
func (c *stateCheck) at(path string, check func() error) {
	c.failure = cmp.Or(c.failure, c.ctx.Err())
	if c.failure != nil || len(c.mistakes) >= maxMistakes {
		return
	}
	err := check()
	refused, ok := errors.AsType[*refusal.Error](err)
	if !ok {
		c.failure = err
		return
	}
	fields := refused.Fields
	if fields == nil {
		fields = []refusal.FieldError{{Message: strings.TrimSuffix(refused.Detail, ".")}}
	}
	for _, wrong := range fields[:min(len(fields), maxMistakes-len(c.mistakes))] {
		c.mistakes.Add(strings.TrimSuffix(path+"."+wrong.Field, "."), "%s", wrong.Message)
	}
}

func (c *stateCheck) eachEntry(check func(*entry) error) {
	for _, e := range c.entries {
		c.at(c.paths[e.value.Meta().ID], func() error { return check(e) })
	}
}

func (c *stateCheck) eachOperation(check func(*savedOperation) error) {
	for i := range c.state.Operations {
		c.at(fmt.Sprint("operations.", i), func() error { return check(&c.state.Operations[i]) })
	}
}
