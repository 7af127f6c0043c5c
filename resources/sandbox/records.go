package sandbox

import (
	"cmp"
	"time"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/verdict"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/outbox"
)

// severalWriters is a sandbox's Writer once two processes have written to it.
const severalWriters = "several"

// MarkWriter notes, in a write's own transaction, that this process's journal has the write. So any other
// process can tell that its journal lacks it. It costs a write only when the writer changes.
func (m *Manager) MarkWriter(tx *db.Tx) error {
	switch tx.Sandbox.Writer {
	case m.process, severalWriters:
		return nil
	case "":
		return tx.SetWriter(m.process)
	}
	return tx.SetWriter(severalWriters)
}

// ClearJournal starts a new verdict, and keeps all else.
func (s *Sandbox) ClearJournal() error {
	s.Journal.Clear()
	return s.write(func(tx *db.Tx) error { return tx.SetWriter("") })
}

// Verdict judges the journal as it is now.
func (s *Sandbox) Verdict(ignores ...verdict.Ignore) (verdict.Verdict, error) {
	row, err := s.manager.cloud.DB.Sandbox(s.ID)
	if err != nil {
		return verdict.Verdict{}, orGone(err, s.ID)
	}
	record := s.Journal.Snapshot()
	if row.Writer != "" && row.Writer != s.manager.process {
		record.Missed = "the journal lacks writes that were made before a restart or through another replica; " +
			"clear it, and send the whole test to one server"
	}
	return verdict.Judge(record, s.Faults.List(), ignores), nil
}

// Entries returns a page of the journal, masked. The query sets the filter's Limit, and may raise its After.
func (s *Sandbox) Entries(q core.Query, filter journal.Filter) (*core.Page[journal.Entry], error) {
	if err := cmp.Or(s.manager.checkOperation(filter.Operation), s.manager.checkKind(filter.Fault)); err != nil {
		return nil, err
	}
	page, err := core.NewPage[journal.Entry](q)
	if err != nil {
		return nil, err
	}
	cursor, limit := page.Wanted()
	filter.After, filter.Limit = max(filter.After, cursor), limit
	for _, e := range s.Journal.List(filter) {
		page.Add(e.Seq, e)
	}
	return page, nil
}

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
func (s *Sandbox) Keys(q core.Query, only string) (*core.Page[Key], error) {
	page, err := core.NewPage[Key](q)
	if err != nil {
		return nil, err
	}
	return page, s.fillKeys(page, only)
}

func (s *Sandbox) fillKeys(page *core.Page[Key], only string) error {
	return s.read(func(tx *core.Tx) error {
		rows, err := tx.Store.ListKeys(store.KeyQuery{Window: page.Window(), Now: tx.Now, Key: only, BodyBytes: journal.MaxBody})
		for i := range rows {
			page.Add(rows[i].Seq, keyAt(&rows[i], tx.Now))
		}
		return err
	})
}

func keyAt(r *store.ListedKey, now time.Time) Key {
	k := Key{
		Key: r.Key, Scope: r.Scope, Request: r.Request, Fingerprint: r.Fingerprint, Status: r.Status, Body: journal.Mask(string(r.Body)),
		CreatedAt: time.UnixMicro(r.CreatedAt).UTC(), ExpiresAt: time.UnixMicro(r.ExpiresAt).UTC(),
	}
	switch answered := r.Status != 0; {
	case !answered && time.Now().UnixMicro() < r.LeaseUntil:
		k.State = KeyInFlight
	case !answered && now.UnixMicro() < r.BlockedUntil:
		k.State, k.BlockedUntil = KeyBlocked, time.UnixMicro(r.BlockedUntil).UTC()
	case !now.Before(k.ExpiresAt):
		k.State = KeyExpired
	case answered:
		k.State = KeyCompleted
	default:
		k.State = KeyAbandoned
	}
	return k
}

// Outbox returns a page of the messages that the sandbox has sent and that the filter picks.
func (s *Sandbox) Outbox(q core.Query, filter outbox.Filter) (page *core.Page[outbox.Message], err error) {
	if err := s.manager.checkOperation(filter.Operation); err != nil {
		return nil, err
	}
	err = s.read(func(tx *core.Tx) error {
		page, err = filter.List(tx, q)
		return err
	})
	return page, err
}
