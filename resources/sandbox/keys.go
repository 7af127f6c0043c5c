package sandbox

import (
	"time"

	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db/store"
)

// A KeyState is what a repeat of a key's request would meet.
type KeyState string

// The states of a key.
const (
	KeyInFlight  KeyState = "in_flight"
	KeyCompleted KeyState = "completed"
	KeyBlocked   KeyState = "blocked"   // its request died, or its outcome is unknown
	KeyAbandoned KeyState = "abandoned" // the block is over, and a retry runs
	KeyExpired   KeyState = "expired"
)

// A Key is what the server remembers of an idempotency key. Its times are on the sandbox's clock.
type Key struct {
	Key, Scope, Request, Fingerprint string
	State                            KeyState
	// Status and Body are the stored response's, if there is one. The body is cut short and masked.
	Status int
	Body   string
	// BlockedUntil is set while the key is blocked.
	CreatedAt, BlockedUntil, ExpiresAt time.Time
}

// Keys returns a page of the keys that are not yet forgotten; if only is set, of those with that value.
func (s *Sandbox) Keys(q core.Query, order core.Order, only string) (*core.Page[Key], error) {
	page, err := core.NewPage[Key](q, order)
	if err != nil {
		return nil, err
	}
	return page, s.read(func(tx *core.Tx) error {
		rows, err := tx.Store.ListKeys(store.KeyQuery{
			Window: page.Window(), Now: tx.Now, Key: only, BodyBytes: journal.MaxBody,
		})
		secrets := s.Secrets()
		for i := range rows {
			page.Add(rows[i].Seq, keyAt(&rows[i], tx.Now, secrets))
		}
		return err
	})
}

func keyAt(r *store.ListedKey, now time.Time, secrets *secret.Masker) Key {
	k := Key{
		Key: r.Key, Scope: r.Scope, Fingerprint: r.Fingerprint, Status: r.Status,
		Request: secrets.Hide(r.Request), Body: secrets.Hide(string(r.Body)),
		CreatedAt: time.UnixMicro(r.CreatedAt).UTC(), ExpiresAt: time.UnixMicro(r.ExpiresAt).UTC(),
	}
	answered := r.Status != 0
	switch {
	case !answered && time.Now().UnixMicro() < r.LeaseUntil:
		k.State = KeyInFlight
	case !answered && now.UnixMicro() < r.BlockedUntil:
		k.State = KeyBlocked
		k.BlockedUntil = time.UnixMicro(r.BlockedUntil).UTC()
	case !now.Before(k.ExpiresAt):
		k.State = KeyExpired
	case answered:
		k.State = KeyCompleted
	default:
		k.State = KeyAbandoned
	}
	return k
}

// SpellingOfKey returns the key that differs from the text only in case, if the text itself is none. It reads
// all of the sandbox's keys in that event.
func (s *Sandbox) SpellingOfKey(text string) (string, error) {
	if text == "" {
		return text, nil
	}
	return Read(s, func(tx *core.Tx) (string, error) {
		for _, anyCase := range []bool{false, true} {
			found, err := tx.Store.ListKeys(store.KeyQuery{Window: store.Window{Limit: 1}, Key: text, AnyCase: anyCase})
			if err != nil {
				return "", err
			}
			if len(found) > 0 {
				return found[0].Key, nil
			}
		}
		return text, nil
	})
}
