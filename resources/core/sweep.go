package core

import (
	"context"
	"errors"
	"time"

	"github.com/onceplane/onceplane/internal/api"
	"github.com/onceplane/onceplane/internal/db"
)

// Sweep deletes every sandbox's forgotten keys and operations, and its expired nonces.
func (c *Cloud) Sweep(ctx context.Context) error {
	ids, err := c.DB.SandboxIDs()
	for _, id := range ids {
		if ctx.Err() != nil {
			return err
		}
		if failure := c.sweep(ctx, id); !errors.Is(failure, db.ErrNoSandbox) && !errors.Is(failure, db.ErrReset) {
			err = errors.Join(err, failure)
		}
	}
	return errors.Join(err, c.DB.Sweep())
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

func sweepNonces(tx *db.Tx) (int, error) {
	return tx.Delete("DELETE FROM nonces WHERE sandbox = $1 AND nonce IN (SELECT nonce FROM nonces WHERE sandbox = $1 AND expires_at <= $2 LIMIT $3)",
		tx.Sandbox.ID, time.Now().UnixMicro(), db.BatchRows)
}

// sweepOperations looks only at the oldest of each status. Operations end in about the order in which they
// began, so it needs no index of its own, which every write would pay for.
func sweepOperations(tx *db.Tx) (int, error) {
	for _, listed := range []bool{true, false} {
		for _, status := range []api.OperationStatus{api.OperationStatusSucceeded, api.OperationStatusFailed} {
			rows, err := tx.Delete(`DELETE FROM operations WHERE forget_at <= $1 AND seq IN (
				SELECT seq FROM operations WHERE sandbox = $2 AND listed = $3 AND status = $4 ORDER BY seq LIMIT $5)`,
				tx.Now.UnixMicro(), tx.Sandbox.ID, listed, string(status), db.BatchRows)
			if rows > 0 || err != nil {
				return rows, err
			}
		}
	}
	return 0, nil
}
