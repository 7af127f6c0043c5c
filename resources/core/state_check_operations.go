package core

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
)

// latestDue is how far ahead of the clock an operation may be due. The longest delay is a day; the rest allows
// for the clock of another machine.
const latestDue = 7 * 24 * time.Hour

// storeOperations writes the operations' rows, and marks their resources as busy.
func (c *stateCheck) storeOperations() {
	seen := map[string]bool{}
	c.eachOperation(func(o *savedOperation) error {
		if err := refusal.Gather(checkText("id", o.ID, maxIndexed), checkText("kind", o.Kind, maxIndexed)); err != nil {
			return err
		}
		machine := c.cloud.byName[o.ResourceType].machine
		switch {
		case seen[o.ID]:
			return refusal.Invalidf("id", "an earlier operation has this id too")
		case machine == nil:
			return refusal.Invalidf("resource_type", "%q is no type of resource that has operations",
				refusal.Excerpt(o.ResourceType))
		case (o.DueAt == nil) == (o.FinishedAt == nil), o.DueAt != nil && o.Error != nil:
			return refusal.Invalidf("due_at",
				"a running operation has due_at, and one that has ended has finished_at and may have an error")
		}
		seen[o.ID] = true
		j := o.job()
		if o.DueAt == nil {
			return c.addOperation(j, machine.listed(), c.Now.Add(operationLife))
		}
		if err := c.occupy(machine, o, j); err != nil {
			return err
		}
		return c.addOperation(j, machine.listed(), *o.DueAt)
	})
}

// occupy checks a running operation against its resource, and holds what it needs.
func (c *stateCheck) occupy(machine anyMachine, o *savedOperation, j *job) error {
	e := c.loaded[o.ResourceID]
	through, known := machine.through(o.Action)
	switch {
	case e == nil || e.kind.typeName() != o.ResourceType:
		return refusal.Invalidf("resource_id", "there is no %s with the id %q",
			noun(o.ResourceType), refusal.Excerpt(o.ResourceID))
	case e.operation != "":
		return refusal.Invalidf("resource_id", "the operation %s is running on that resource too", e.operation)
	case !known:
		return refusal.Invalidf("action", "a %s has no action %q", noun(o.ResourceType), refusal.Excerpt(o.Action))
	case through != "" && through != e.value.Meta().Status:
		return refusal.Invalidf("action", "while it runs, the status of %s must be %s", c.paths[o.ResourceID], through)
	case o.DueAt.After(c.Now.Add(latestDue)) || o.DueAt.Unix() < 0:
		return refusal.Invalidf("due_at", "must be after 1970, and at most a week after the clock's time, %s",
			c.Now.Format(time.RFC3339))
	}
	for i, id := range o.Holds {
		if c.paths[id] == "" && c.builtins[id] == nil {
			return refusal.Invalidf(fmt.Sprint("holds.", i), "there is no resource with the id %q", refusal.Excerpt(id))
		}
	}
	e.operation = o.ID
	return c.link(o.ResourceID, j.held())
}

// errRehearsed takes a rehearsal back.
var errRehearsed = errors.New("rehearsed")

// rehearseOperations ends each running operation, as a success and as a failure, and takes that back. Its arguments
// and the status before it go into its resource only then, and must leave one that passes the same checks.
func (c *stateCheck) rehearseOperations() {
	c.eachOperation(func(o *savedOperation) error {
		if o.DueAt == nil {
			return nil
		}
		for _, failure := range []*api.OperationError{nil, {Code: "rehearsed"}} {
			err := c.Savepoint(func() error { return cmp.Or(c.rehearse(o.job(), failure), errRehearsed) })
			switch {
			case errors.Is(err, refusal.ErrStorage):
				return err
			case !errors.Is(err, errRehearsed):
				return refusal.Invalidf("", "could not end with these args and this status before it: %s",
					strings.TrimSuffix(err.Error(), "."))
			}
		}
		return nil
	})
}

func (c *stateCheck) rehearse(j *job, failure *api.OperationError) error {
	return c.cloud.step(c.Tx.Tx, j, nil, func(tx *Tx) error {
		err := tx.conclude(j, failure)
		_, refused := errors.AsType[*refusal.Error](err)
		if refused {
			return nil // the operation will fail, as any may
		}
		e := tx.loaded[j.ResourceID]
		switch {
		case err != nil || e == nil:
			return err
		case e.value.Meta().ID != j.ResourceID:
			return errors.New("it would change the resource's id")
		}
		if err := c.verify(e); err != nil {
			return err
		}
		if e.operation == "" && c.cloud.byName[j.ResourceType].machine.needsOperation(e.value) {
			return fmt.Errorf("it would leave the status %s", e.value.Meta().Status)
		}
		return tx.checkTargets(e.refs)
	})
}
