package orchestration

import (
	"cmp"
	"errors"
	"time"

	"github.com/onceplane/onceplane/internal/db"
	"github.com/onceplane/onceplane/resources/core"
)

// spareNonces is how many nonces a full database still keeps, so that reads and replays go on.
const spareNonces = 50_000

// UseNonce spends a signing nonce until a real time, and reports whether it was unspent. It commits by
// itself, so the nonce stays spent whatever becomes of the request.
func UseNonce(cloud *core.Cloud, sandbox *db.Sandbox, nonce string, until time.Time) (fresh bool, err error) {
	err = cloud.DB.Write(sandbox, func(tx *db.Tx) error {
		var one int
		if full := tx.CheckRoom(); errors.Is(full, db.ErrFull) {
			if tooMany, err := tx.Row("SELECT 1 FROM nonces LIMIT 1 OFFSET $1", spareNonces-1).Scan(&one); tooMany || err != nil {
				return cmp.Or(err, full)
			}
		}
		fresh, err = tx.Row(`
			INSERT INTO nonces (sandbox, nonce, expires_at) VALUES ($1, $2, $3)
			ON CONFLICT (sandbox, nonce) DO UPDATE SET expires_at = $3 WHERE nonces.expires_at <= $4 RETURNING 1`,
			sandbox.ID, []byte(nonce), until.UnixMicro(), time.Now().UnixMicro()).Scan(&one)
		return err
	})
	return fresh, err
}
