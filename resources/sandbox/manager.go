// Package sandbox makes and removes sandboxes, and gives each the parts that live in
// this process alone, which are its faults, journal and rate limit. The admin API, the console and
// `onceplane check` are all callers of it.
//
// It may import resources/core and below, and knows nothing of HTTP routes. An error that a caller can
// act on is a [*refusal.Error].
package sandbox

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/userapi"
	"github.com/onceplane/onceplane/lab/wire"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
)

// A Manager keeps the sandboxes of one server. It is safe for concurrent use.
type Manager struct {
	cloud        *core.Cloud
	defaultDelay time.Duration
	process      string // tells this process's writes from those of others on the same database
	budget       *journal.Budget
	userAPIs     userapi.APIs
	openPorts    func(*Sandbox) (*userapi.Ports, error)
	schemas      core.Schemas
	parsing      sync.Mutex // held while a saved state is checked

	mu         sync.RWMutex
	operations []*journal.Operation
	kinds      []fault.Row
	locals     map[string]*local // by sandbox, made on first use
}

// local is the part of a sandbox that is not in the database.
type local struct {
	*wire.Wire
	limiter limiter
	slot    portSlot
}

// NewManager returns the manager of a cloud. The delay is that of a sandbox that does not choose its own.
func NewManager(cloud *core.Cloud, operationDelay time.Duration) *Manager {
	return &Manager{
		cloud: cloud, defaultDelay: operationDelay, process: rand.Text(), kinds: wire.Rows(),
		budget: journal.NewBudget(), locals: map[string]*local{},
	}
}

// Register makes operations known, so that faults can name them.
func (m *Manager) Register(operations ...*journal.Operation) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.operations = slices.Concat(m.operations, operations)
}

// Operations returns those of every API. The caller must not change them.
func (m *Manager) Operations() []*journal.Operation {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.operations
}

// Offer makes a fault known that a server carries out itself. A second offer of a kind changes nothing.
func (m *Manager) Offer(row fault.Row) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !slices.ContainsFunc(m.kinds, func(known fault.Row) bool { return known.Kind == row.Kind }) {
		m.kinds = append(slices.Clip(m.kinds), row)
	}
}

// Kinds returns every fault that can be armed: the wire's, then those offered. The caller must not change them.
func (m *Manager) Kinds() []fault.Row {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.kinds
}

// Of returns the sandbox whose row has just been read.
func (m *Manager) Of(row *db.Sandbox) *Sandbox {
	m.mu.RLock()
	part := m.locals[row.ID]
	m.mu.RUnlock()
	if part == nil {
		part = m.newLocal(row)
	}
	return &Sandbox{Sandbox: row, local: part, Manager: m}
}

func (m *Manager) newLocal(row *db.Sandbox) *local {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.locals[row.ID] == nil {
		m.locals[row.ID] = &local{Wire: wire.New(m.budget.Open())}
	}
	return m.locals[row.ID]
}

// Journals returns those that this process has, by sandbox.
func (m *Manager) Journals() map[string]*journal.Journal {
	all := map[string]*journal.Journal{}
	for id, part := range m.allLocals() {
		all[id] = part.Journal
	}
	return all
}

func (m *Manager) allLocals() map[string]*local {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return maps.Clone(m.locals)
}

func (m *Manager) dropLocal(ctx context.Context, id string, part *local) error {
	defer part.Journal.Close()
	defer part.slot.close()
	m.mu.Lock()
	delete(m.locals, id)
	m.mu.Unlock()
	return part.Faults.Close(ctx)
}

// Sweep frees what this process still keeps of sandboxes that another has deleted.
func (m *Manager) Sweep(ctx context.Context) error {
	locals := m.allLocals() // first, so that a sandbox made meanwhile is not taken for gone
	ids, err := m.cloud.DB.SandboxIDs()
	if err != nil {
		return err
	}
	for _, id := range ids {
		delete(locals, id)
	}
	for id, part := range locals {
		err = errors.Join(err, m.dropLocal(ctx, id, part))
	}
	return err
}

// Drain ends every held request without running it, and lets the others on the ports to the user's API finish.
func (m *Manager) Drain(ctx context.Context) error {
	var all errgroup.Group
	for _, part := range m.allLocals() {
		all.Go(func() error { return part.Faults.Close(ctx) })
		all.Go(func() error { return part.slot.drain(ctx) })
	}
	return all.Wait()
}

// Close ends every held request without running it, and closes the ports to the user's API at once.
func (m *Manager) Close(ctx context.Context) (err error) {
	for _, part := range m.allLocals() {
		err = errors.Join(err, part.Faults.Close(ctx))
		part.slot.close()
	}
	return err
}
