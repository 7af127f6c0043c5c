package lab

import (
	"time"

	"github.com/onceplane/onceplane/internal/db"
)

// sessionOwner files the console's sessions in the table of nonces, where every replica finds them. It is no
// sandbox's id, so no reset removes them.
const sessionOwner = "(console)"

// StartSession remembers a session of the console until a real time, and forgets those that have run out.
func (l *Lab) StartSession(id []byte, until time.Time) error {
	return l.writeSessions(func(tx *db.Tx) error {
		if err := tx.Exec("DELETE FROM nonces WHERE sandbox = $1 AND expires_at <= $2", sessionOwner, time.Now().UnixMicro()); err != nil {
			return err
		}
		return tx.Exec("INSERT INTO nonces (sandbox, nonce, expires_at) VALUES ($1, $2, $3)", sessionOwner, id, until.UnixMicro())
	})
}

// HasSession reports whether a session has been started, and has neither been ended nor run out.
func (l *Lab) HasSession(id []byte) (found bool, err error) {
	err = l.cloud.DB.Survey(func(tx *db.Tx) error {
		found, err = tx.Row("SELECT 1 FROM nonces WHERE sandbox = $1 AND nonce = $2 AND expires_at > $3",
			sessionOwner, id, time.Now().UnixMicro()).Scan(new(int))
		return err
	})
	return found, err
}

// EndSession forgets a session, if there is one.
func (l *Lab) EndSession(id []byte) error {
	return l.writeSessions(func(tx *db.Tx) error {
		return tx.Exec("DELETE FROM nonces WHERE sandbox = $1 AND nonce = $2", sessionOwner, id)
	})
}

// writeSessions borrows the default sandbox's transaction, since every write must belong to a sandbox.
func (l *Lab) writeSessions(fn func(*db.Tx) error) error {
	sandbox, err := l.Sandbox(db.DefaultSandbox)
	if err != nil {
		return err
	}
	return sandbox.write(fn)
}
