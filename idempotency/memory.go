package idempotency

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"
)

// A MemoryStore keeps records in the memory of one process, and loses them when it ends.
type MemoryStore struct {
	limit int

	mu      sync.Mutex // guards records, and is held for the whole of a transaction
	records map[ID]*Record
}

// NewMemoryStore returns a store of at most limit records, or of any number if limit is not positive. A full
// store refuses new keys until a sweep makes room: evicting a live one would let its effect repeat.
func NewMemoryStore(limit int) *MemoryStore {
	return &MemoryStore{limit: limit, records: map[ID]*Record{}}
}

// Update implements [Store].
func (s *MemoryStore) Update(ctx context.Context, fn func(context.Context, Tx) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	tx := memoryTx{store: s, before: map[ID]*Record{}}
	defer tx.undo()
	if err := fn(ctx, tx); err != nil {
		return err
	}
	clear(tx.before)
	return nil
}

// Sweep implements [Store].
func (s *MemoryStore) Sweep(_ context.Context, now time.Time) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := len(s.records)
	maps.DeleteFunc(s.records, func(_ ID, r *Record) bool { return r.Forgotten(now) })
	return before - len(s.records), nil
}

func (s *MemoryStore) set(id ID, record *Record) {
	if record == nil {
		delete(s.records, id)
	} else {
		s.records[id] = record
	}
}

type memoryTx struct {
	store  *MemoryStore
	before map[ID]*Record // what each changed id held when the transaction began
}

func (tx memoryTx) Get(id ID) (*Record, error) {
	return copyRecord(tx.store.records[id]), nil
}

func (tx memoryTx) Put(record *Record) error {
	s := tx.store
	if s.limit > 0 && len(s.records) >= s.limit && s.records[record.ID] == nil {
		return fmt.Errorf("the memory store is full at %d records", s.limit)
	}
	tx.change(record.ID, copyRecord(record))
	return nil
}

func (tx memoryTx) Delete(id ID) error {
	tx.change(id, nil)
	return nil
}

func (tx memoryTx) change(id ID, record *Record) {
	_, changed := tx.before[id]
	if !changed {
		tx.before[id] = tx.store.records[id]
	}
	tx.store.set(id, record)
}

func (tx memoryTx) undo() {
	for id, record := range tx.before {
		tx.store.set(id, record)
	}
}

func copyRecord(record *Record) *Record {
	if record == nil {
		return nil
	}
	copied := *record
	if record.Response != nil {
		copied.Response = record.Response.clone()
	}
	return &copied
}
