package storage

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
)

const tempURLKeyID = "temp-url-key"

var tempURLKeys = &core.Kind[api.TempURLKey]{
	Type: "temp_url_key",
	Builtin: func(sandbox *db.Sandbox) []api.TempURLKey {
		first := core.DeriveSecret(sandbox, fmt.Sprint(tempURLKeyID, " ", sandbox.Epoch))
		return []api.TempURLKey{
			{Resource: api.Resource{ID: tempURLKeyID, Name: tempURLKeyID}, Key: hex.EncodeToString(first)},
		}
	},
}

// TempURLKey returns the project's key for signing temporary URLs.
func TempURLKey(tx *core.Tx) (*api.TempURLKey, error) { return tempURLKeys.Get(tx, tempURLKeyID) }

// RotateTempURLKey replaces the key.
func RotateTempURLKey(tx *core.Tx) (*api.TempURLKey, error) {
	tx.Record(core.Rotated, tempURLKeys.Type, tempURLKeyID)
	return tempURLKeys.Update(tx, tempURLKeyID, func(k *api.TempURLKey) error {
		k.Key = hex.EncodeToString(core.DeriveSecret(tx.Sandbox, rand.Text()))
		return nil
	})
}
