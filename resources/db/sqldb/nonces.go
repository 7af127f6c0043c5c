package sqldb

import (
	"time"

	"github.com/onceplane/onceplane/resources/db/store"
)

// SpendNonce implements [store.Tx].
func (tx *Tx) SpendNonce(nonce string, until time.Time) (bool, error) {
	return tx.Row(`
		INSERT INTO nonces (sandbox, nonce, expires_at) VALUES ($1, $2, $3)
		ON CONFLICT (sandbox, nonce) DO UPDATE SET expires_at = $3 WHERE nonces.expires_at <= $4 RETURNING 1`,
		tx.sandbox, []byte(nonce), until.UnixMicro(), time.Now().UnixMicro()).Scan(new(int))
}

// SweepNonces implements [store.Tx].
func (tx *Tx) SweepNonces() (int, error) {
	return tx.conn.delete("DELETE FROM nonces WHERE sandbox = $1 AND nonce IN (SELECT nonce FROM nonces WHERE sandbox = $1 AND expires_at <= $2 LIMIT $3)",
		tx.sandbox, time.Now().UnixMicro(), store.BatchRows)
}

// sessionOwner files the console's sessions among the nonces, since they expire alike. It is no sandbox's id, so no
// reset removes them.
const sessionOwner = "(console)"

// SetSession implements [store.Database]. It borrows the default sandbox's lock, since every write needs one.
func (d *Database) SetSession(id []byte, until time.Time) error {
	return d.engine.write(store.DefaultSandbox, func(c *conn) error {
		err := c.exec("INSERT INTO nonces (sandbox, nonce, expires_at) VALUES ($1, $2, $3) ON CONFLICT (sandbox, nonce) DO UPDATE SET expires_at = $3",
			sessionOwner, id, until.UnixMicro())
		if err != nil {
			return err
		}
		return c.exec("DELETE FROM nonces WHERE sandbox = $1 AND expires_at <= $2", sessionOwner, time.Now().UnixMicro())
	})
}

// HasSession implements [store.Database].
func (d *Database) HasSession(id []byte) (found bool, err error) {
	err = d.engine.peek(func(c *conn) error {
		found, err = c.row("SELECT 1 FROM nonces WHERE sandbox = $1 AND nonce = $2 AND expires_at > $3", sessionOwner, id, time.Now().UnixMicro()).Scan(new(int))
		return err
	})
	return found, err
}
