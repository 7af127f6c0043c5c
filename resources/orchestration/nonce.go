package orchestration

import (
	"time"

	"github.com/onceplane/onceplane/internal/db"
	"github.com/onceplane/onceplane/resources/core"
)

// UseNonce spends a signing nonce until a real time, and reports whether it was unspent. It commits by
// itself, so the nonce stays spent whatever becomes of the request.
func UseNonce(cloud *core.Cloud, sandbox *db.Sandbox, nonce string, until time.Time) (fresh bool, err error) {
	err = cloud.DB.Write(sandbox, func(tx *db.Tx) error {
		var one int
		fresh, err = tx.Row(`
			INSERT INTO nonces (sandbox, nonce, expires_at) VALUES ($1, $2, $3)
			ON CONFLICT (sandbox, nonce) DO UPDATE SET expires_at = $3 WHERE nonces.expires_at <= $4 RETURNING 1`,
			sandbox.ID, []byte(nonce), until.UnixMicro(), time.Now().UnixMicro()).Scan(&one)
		return err
	})
	return fresh, err
}
