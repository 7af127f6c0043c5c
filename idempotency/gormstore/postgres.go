package gormstore

import (
	"database/sql"

	"github.com/onceplane/onceplane/idempotency"
)

// readCommitted is how the store begins a transaction on PostgreSQL, whatever the connection's default. A
// stricter level takes its snapshot before the wait for a key's lock, and so misses what the last holder wrote.
var readCommitted = &sql.TxOptions{Isolation: sql.LevelReadCommitted}

// lockKey takes an advisory lock, as a key that has no row yet has none to lock.
func (tx *transaction) lockKey(id idempotency.ID) error {
	name := tx.tenant + "\n" + id.Scope + "\n" + id.Key
	tx.locked = append(tx.locked, name)
	_, err := tx.conn.ExecContext(tx.ctx, "SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", name)
	return err
}

// restoreIsolation gives a handler the connection's default level, on which its own queries may rely. A level
// is fixed at the first query, so the transaction is replaced by a new one, unless it has written. The session
// holds the keys' locks in between.
func (tx *transaction) restoreIsolation() error {
	var (
		level   string
		replace bool
	)
	err := tx.conn.QueryRowContext(tx.ctx, `
		SELECT level, level <> current_setting('transaction_isolation') AND txid_current_if_assigned() IS NULL
		FROM current_setting('default_transaction_isolation') AS level`).Scan(&level, &replace)
	if err != nil || !replace {
		return err
	}
	if err := tx.forEachLock("SELECT pg_advisory_lock(key)"); err != nil {
		return err
	}
	for _, statement := range []string{"COMMIT AND CHAIN", "SET TRANSACTION ISOLATION LEVEL " + level} {
		if _, err := tx.conn.ExecContext(tx.ctx, statement); err != nil {
			return err
		}
	}
	return tx.forEachLock("SELECT pg_advisory_xact_lock(key), pg_advisory_unlock(key)")
}

func (tx *transaction) forEachLock(query string) error {
	for _, name := range tx.locked {
		if _, err := tx.conn.ExecContext(tx.ctx, query+" FROM hashtextextended($1, 0) AS key", name); err != nil {
			return err
		}
	}
	return nil
}
