package core

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/db"
)

func isDue(tx *db.Tx) bool {
	due := tx.NextDue
	return !due.IsZero() && !due.After(tx.Now)
}

// settleBatch ends the operations that are due, in order, until a [db.Budget] is spent, and reports whether
// that was all of them. It takes one at a time, since ending one may supersede or start another.
func (c *Cloud) settleBatch(tx *db.Tx, kept carried) (bool, error) {
	if !isDue(tx) {
		return true, nil
	}
	for budget := tx.Budget(); !budget.Spent(); {
		row, found, err := tx.Store.FirstDue(tx.Now)
		if !found {
			return err == nil, err
		}
		j, err := decodeJob(row)
		if err != nil {
			return false, err
		}
		then := *tx
		then.Now = time.UnixMicro(row.At).UTC()
		if err := c.settle(&then, j, kept); err != nil {
			return false, err
		}
	}
	return false, nil
}

// settle ends one operation, whatever its rules do: if its work fails it fails, and if its undoing fails
// too, the resource is in error. Only a failure that ends the batch is returned.
func (c *Cloud) settle(tx *db.Tx, j *job, kept carried) error {
	var failure *api.OperationError
	if j.FailWith != "" {
		failure = &api.OperationError{Code: j.FailWith, Message: "An injected fault made this operation fail."}
	} else {
		err := c.step(tx, j, kept, func(tx *Tx) error { return tx.conclude(j, nil) })
		if err == nil || endsBatch(err) {
			return err
		}
		failure = operationError(err)
	}
	err := c.step(tx, j, kept, func(tx *Tx) error { return tx.conclude(j, failure) })
	if err == nil || endsBatch(err) {
		return err
	}
	err = c.step(tx, j, kept, func(tx *Tx) error { return tx.giveUp(j, failure) })
	if err == nil || endsBatch(err) {
		return err
	}
	// The resource cannot even be saved.
	row, found, err := tx.Store.Resource(j.ResourceID)
	row.Operation = ""
	if found {
		err = tx.Store.UpdateResource(row, false)
	}
	if err != nil {
		return err
	}
	return c.begin(tx).close(j, failure)
}

func endsBatch(err error) bool {
	return errors.Is(err, refusal.ErrStorage) || errors.Is(err, errCarriedSpoilt)
}

// giveUp fails an operation without its hooks. Left in a status such as creating, the resource would be
// waited on for ever.
func (tx *Tx) giveUp(j *job, failure *api.OperationError) error {
	e, err := tx.findByType(j.ResourceType, j.ResourceID)
	if e == nil {
		return cmp.Or(err, notFound(j.ResourceType, j.ResourceID))
	}
	e.operation = ""
	e.value.Meta().Status = Errored
	if err := tx.close(j, failure); err != nil {
		return err
	}
	return tx.store(e)
}

// step runs fn in a savepoint, and turns a panic into an error.
func (c *Cloud) step(tx *db.Tx, j *job, kept carried, fn func(*Tx) error) error {
	return tx.Savepoint(func() (err error) {
		defer func() {
			cause := recover()
			if cause != nil {
				err = fmt.Errorf("panic: %v", cause)
			}
			if err != nil && kept[j.ResourceID] != nil {
				err = errors.Join(errCarriedSpoilt, err)
			}
		}()
		step := c.begin(tx)
		step.Request.Operation = j.Kind
		step.settling = true
		if err := kept.lend(step, j); err != nil {
			return err
		}
		if err := fn(step); err != nil {
			return err
		}
		c.noteEnding(j, step.Changes)
		return nil
	})
}

func operationError(err error) *api.OperationError {
	code := string(refusal.Internal)
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		code = string(refused.Code)
		if refused.Reason != "" {
			code = string(refused.Reason)
		}
	}
	return &api.OperationError{Code: strings.ToLower(code), Message: strings.ToValidUTF8(err.Error(), "\uFFFD")}
}
