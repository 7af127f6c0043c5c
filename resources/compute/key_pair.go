package compute

import (
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

// KeyPairs are public keys. An instance takes its key when it is created, so nothing keeps one from being deleted.
var KeyPairs = &core.Kind[api.KeyPair]{Type: "key_pair", Quota: "key_pairs"}

// CreateKeyPair stores a public key.
func CreateKeyPair(tx *core.Tx, in *api.KeyPairCreate) (*api.KeyPair, error) {
	return KeyPairs.Add(tx, &api.KeyPair{Resource: api.Resource{Name: in.Name}, PublicKey: in.PublicKey})
}
