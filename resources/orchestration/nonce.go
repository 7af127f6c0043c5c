package orchestration

import (
	"time"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
)

// UseNonce spends a signing nonce until a real time, and reports whether it was unspent. It commits by
// itself, so the nonce stays spent whatever becomes of the request.
func UseNonce(cloud *core.Cloud, sandbox *db.Sandbox, nonce string, until time.Time) (fresh bool, err error) {
	err = cloud.DB.Write(sandbox, func(tx *db.Tx) error {
		fresh, err = tx.Store.SpendNonce(nonce, until)
		return err
	})
	return fresh, err
}
