package db

import (
	"cmp"
	"crypto/rand"
	"time"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/db/store"
)

// A Sandbox is a reading of one private cloud's row.
type Sandbox store.Sandbox

// Now reads the sandbox's clock.
func (s *Sandbox) Now() time.Time {
	if s.Frozen {
		return s.ClockStart.Add(s.Advanced)
	}
	return realNow().Add(s.Advanced)
}

// realNow has the precision that the database keeps.
func realNow() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }

// Sandbox reads a sandbox's row, or fails with [refusal.ErrNoSandbox].
func (d *DB) Sandbox(id string) (*Sandbox, error) {
	s, err := d.Store.Sandbox(id)
	if err != nil {
		return nil, err
	}
	return d.reading(s), nil
}

// reading fills in what is a setting of the process.
func (d *DB) reading(s *store.Sandbox) *Sandbox {
	if s.ID == store.DefaultSandbox {
		s.Token = d.cfg.DefaultToken
	}
	if s.ServerDelay {
		s.OperationDelay = d.cfg.DefaultDelay
	}
	return (*Sandbox)(s)
}

// DefaultToken is [Config.DefaultToken].
func (d *DB) DefaultToken() string { return d.cfg.DefaultToken }

// SandboxNamed is [DB.Sandbox] by name.
func (d *DB) SandboxNamed(name string) (*Sandbox, error) {
	if name == "" {
		return nil, refusal.ErrNoSandbox
	}
	found, err := d.Store.Sandboxes(store.SandboxQuery{Name: name})
	if len(found) == 0 {
		return nil, cmp.Or(err, refusal.ErrNoSandbox)
	}
	return d.Sandbox(found[0].ID)
}

// SandboxIDs lists all sandboxes, oldest first.
func (d *DB) SandboxIDs() (ids []string, err error) {
	all, err := d.Store.Sandboxes(store.SandboxQuery{})
	for _, listed := range all {
		ids = append(ids, listed.ID)
	}
	return ids, err
}

// CreateSandbox is [store.Database.AddSandbox], after it has filled in the Secret and the times.
func (d *DB) CreateSandbox(s *Sandbox, most int) error {
	s.Secret = rand.Text()
	s.CreatedAt = realNow()
	s.ClockStart = s.CreatedAt
	return d.Store.AddSandbox((*store.Sandbox)(s), most)
}

func (tx *Tx) saveSandbox() error { return tx.Store.SaveSandbox((*store.Sandbox)(tx.Sandbox)) }

// Advance moves the sandbox's clock forward. It settles nothing.
func (tx *Tx) Advance(by time.Duration) error {
	tx.Sandbox.Advanced += by
	tx.Now = tx.Sandbox.Now()
	return tx.saveSandbox()
}

// SetWriter stores [Sandbox.Writer].
func (tx *Tx) SetWriter(writer string) error {
	tx.Sandbox.Writer = writer
	return tx.saveSandbox()
}

// Reset empties the sandbox, and keeps its credentials, clock and settings. Transactions of requests
// that began earlier fail with [refusal.ErrReset]. Add no row after it in the same transaction: that may be deleted too.
func (tx *Tx) Reset() error { return cmp.Or(tx.nextEpoch(), tx.Store.Reset()) }

// DeleteSandbox removes the sandbox and all that it holds.
func (tx *Tx) DeleteSandbox() error { return tx.Store.DeleteSandbox() }

// Replace is [Tx.Reset], and gives the sandbox the clock, the operation delay and the limits of another reading. It is
// done at once, so the same transaction can fill the sandbox again.
func (tx *Tx) Replace(like *Sandbox) error {
	s := tx.Sandbox
	s.ClockStart = like.ClockStart
	s.Frozen = like.Frozen
	s.Advanced = like.Advanced
	s.OperationDelay = like.OperationDelay
	s.ServerDelay = like.ServerDelay
	s.Limits = like.Limits
	tx.Now = s.Now()
	return cmp.Or(tx.nextEpoch(), tx.Store.Clear())
}

func (tx *Tx) nextEpoch() error {
	tx.Sandbox.Epoch++
	return tx.SetWriter("")
}
