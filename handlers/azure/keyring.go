package azure

import (
	"encoding/base64"
	"errors"
	"slices"
	"sync"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
)

// A keyring finds the sandbox whose access key made a signature, which names no key. It is safe for
// concurrent use. What it remembers stays true, because a sandbox keeps its key for life.
type keyring struct {
	db *db.DB

	mu   sync.Mutex
	keys []accessKey // latest used first
}

type accessKey struct {
	sandbox string
	secret  []byte
}

// signer fails with [refusal.ErrNoSandbox] if no sandbox's key made the signature.
func (k *keyring) signer(s signature) (*db.Sandbox, error) {
	id := k.try(s)
	if id != "" {
		return k.db.Sandbox(id)
	}
	if err := k.refresh(); err != nil {
		return nil, err
	}
	return k.db.Sandbox(k.try(s))
}

func (k *keyring) try(s signature) (sandbox string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for i, key := range k.keys {
		if s.madeWith(key.secret) {
			copy(k.keys[1:], k.keys[:i])
			k.keys[0] = key
			return key.sandbox
		}
	}
	return ""
}

// refresh learns the keys of new sandboxes and forgets those of deleted ones. It holds the lock
// throughout, so that an older list of sandboxes cannot undo a newer one.
func (k *keyring) refresh() error {
	k.mu.Lock()
	defer k.mu.Unlock()
	ids, err := k.db.SandboxIDs()
	if err != nil {
		return err
	}
	unknown := make(map[string]bool, len(ids))
	for _, id := range ids {
		unknown[id] = true
	}
	k.keys = slices.DeleteFunc(k.keys, func(key accessKey) bool { return !unknown[key.sandbox] })
	for _, key := range k.keys {
		delete(unknown, key.sandbox)
	}
	for id := range unknown {
		sandbox, err := k.db.Sandbox(id)
		if errors.Is(err, refusal.ErrNoSandbox) {
			continue
		}
		if err != nil {
			return err
		}
		secret, err := base64.StdEncoding.DecodeString(core.CredentialsOf(sandbox).AzureAccessKey)
		if err != nil {
			return err
		}
		k.keys = append(k.keys, accessKey{sandbox: id, secret: secret})
	}
	return nil
}
