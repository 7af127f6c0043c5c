// Package lab is the test lab: it makes and removes sandboxes, and gives each the parts that live in
// this process alone, which are its faults, journal and rate limit. The admin API, the console and
// `onceplane check` are all callers of it.
//
// It may import resources/core and below, and knows nothing of HTTP routes. An error that a caller can
// act on is a [*refusal.Error].
package lab

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/wire"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
)

// A Lab is one server's. It is safe for concurrent use.
type Lab struct {
	cloud        *core.Cloud
	defaultDelay time.Duration
	process      string // tells this process's writes from those of others on the same database
	budget       *journal.Budget
	userAPI      *UserAPI // nil if there is none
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

// New returns the lab of a cloud. The delay is that of a sandbox that does not choose its own.
func New(cloud *core.Cloud, operationDelay time.Duration) *Lab {
	return &Lab{
		cloud: cloud, defaultDelay: operationDelay, process: rand.Text(), kinds: wire.Rows(),
		budget: journal.NewBudget(), locals: map[string]*local{},
	}
}

// Register makes operations known, so that faults can name them.
func (l *Lab) Register(operations ...*journal.Operation) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.operations = slices.Concat(l.operations, operations)
}

// Operations returns those of every API. The caller must not change them.
func (l *Lab) Operations() []*journal.Operation {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.operations
}

// Offer makes a fault known that a server carries out itself. A second offer of a kind changes nothing.
func (l *Lab) Offer(row fault.Row) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !slices.ContainsFunc(l.kinds, func(known fault.Row) bool { return known.Kind == row.Kind }) {
		l.kinds = append(slices.Clip(l.kinds), row)
	}
}

// Kinds returns every fault that can be armed: the wire's, then those offered. The caller must not change them.
func (l *Lab) Kinds() []fault.Row {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.kinds
}

// Of returns the sandbox whose row has just been read.
func (l *Lab) Of(row *db.Sandbox) *Sandbox {
	l.mu.RLock()
	part := l.locals[row.ID]
	l.mu.RUnlock()
	if part == nil {
		part = l.newLocal(row)
	}
	return &Sandbox{Sandbox: row, local: part, lab: l}
}

func (l *Lab) newLocal(row *db.Sandbox) *local {
	l.mu.Lock()
	defer l.mu.Unlock()
	if part := l.locals[row.ID]; part != nil {
		return part
	}
	part := &local{Wire: wire.New(l.budget.Open())}
	l.locals[row.ID] = part
	return part
}

func (l *Lab) allLocals() map[string]*local {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return maps.Clone(l.locals)
}

func (l *Lab) dropLocal(ctx context.Context, id string, part *local) error {
	defer part.Journal.Close()
	defer part.slot.close()
	l.mu.Lock()
	delete(l.locals, id)
	l.mu.Unlock()
	return part.Faults.Close(ctx)
}

// Sweep frees what this process still keeps of sandboxes that another has deleted.
func (l *Lab) Sweep(ctx context.Context) error {
	locals := l.allLocals() // first, so that a sandbox made meanwhile is not taken for gone
	ids, err := l.cloud.DB.SandboxIDs()
	if err != nil {
		return err
	}
	for _, id := range ids {
		delete(locals, id)
	}
	for id, part := range locals {
		err = errors.Join(err, l.dropLocal(ctx, id, part))
	}
	return err
}

// Close ends every held request without running it, and closes the ports to the user's API, so that the server can drain.
func (l *Lab) Close(ctx context.Context) (err error) {
	for _, part := range l.allLocals() {
		err = errors.Join(err, part.Faults.Close(ctx))
		part.slot.close()
	}
	return err
}
