package core

import (
	"context"
	"errors"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/db"
)

// Sweep deletes every sandbox's forgotten keys and operations, and its expired nonces.
func (c *Cloud) Sweep(ctx context.Context) error {
	ids, err := c.DB.SandboxIDs()
	for _, id := range ids {
		if ctx.Err() != nil {
			return err
		}
		failure := c.sweep(ctx, id)
		if !refusal.IsGoneOrReset(failure) {
			err = errors.Join(err, failure)
		}
	}
	return errors.Join(err, c.DB.Store.Recover())
}

func (c *Cloud) sweep(ctx context.Context, id string) error {
	sandbox, err := c.DB.Sandbox(id)
	if err != nil {
		return err
	}
	if _, err := c.Keys.Sweep(WithSandbox(ctx, sandbox), sandbox.Now()); err != nil {
		return err
	}
	for _, deleteSome := range []func(*db.Tx) (int, error){sweepNonces, sweepOperations} {
		err := c.DB.InBatches(sandbox, func(tx *db.Tx) (bool, error) {
			rows, err := deleteSome(tx)
			return rows == 0 || ctx.Err() != nil, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func sweepNonces(tx *db.Tx) (int, error) { return tx.Store.SweepNonces() }

func sweepOperations(tx *db.Tx) (int, error) {
	return tx.Store.SweepOperations(tx.Now, string(api.OperationStatusSucceeded), string(api.OperationStatusFailed))
}
