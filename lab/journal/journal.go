// Package journal keeps the latest requests of a sandbox in memory, for people to
// read and for the verdict to judge. Recording only copies; secrets are masked
// when an entry is read. Of this module it imports only idempotency.
package journal

import (
	"sync"
)

const overflowed = "the journal overflowed its limit of 8 MiB and lost its oldest writes; clear it between tests, or give each test its own sandbox"

// Journal is the record of one sandbox. It is safe for concurrent use.
type Journal struct {
	budget *Budget

	mu       sync.Mutex
	entries  []*stored // consecutive seqs ending at seq
	seq      int64
	revision int64
	bytes    int
	limit    int
	missed   string
	counter  *counter
	closed   bool
	changed  chan struct{} // nil until somebody waits
}

// Record adds a copy of e and sets e.Seq or, if e has been recorded before, replaces that copy. An entry that has since
// been cleared or evicted stays gone. While e is Working the copy shares its slices: add to them, but change no item.
func (j *Journal) Record(e *Entry) {
	j.mu.Lock()
	if j.closed || e.Seq != 0 && j.index(e.Seq) < 0 {
		j.mu.Unlock()
		return
	}
	if e.Seq == 0 {
		j.seq++
		e.Seq = j.seq
		j.entries = append(j.entries, &stored{})
	}
	kept := j.entries[j.index(e.Seq)]
	before := kept.size
	kept.set(e)
	j.resize(kept.size - before)
	j.evict(j.limit)
	j.notify()
	j.mu.Unlock()

	j.budget.enforce()
}

// Clear forgets every entry, the tally, and that any entries were missed.
func (j *Journal) Clear() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.entries = nil
	j.missed = ""
	j.counter = newCounter(j.seq)
	j.resize(-j.bytes)
	j.notify()
}

// SetLimit gives this journal another size in bytes than its budget's. The budget's total still holds.
func (j *Journal) SetLimit(bytes int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.limit = bytes
}

// Overflowed reports whether the journal has lost a write since it was last cleared.
func (j *Journal) Overflowed() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.missed != ""
}

// Close clears the journal for good and takes it out of its budget.
func (j *Journal) Close() {
	j.mu.Lock()
	j.closed = true
	j.mu.Unlock()
	j.Clear()
	j.budget.remove(j)
}

// Snapshot is a journal at one moment.
type Snapshot struct {
	// Entries are oldest first and not masked: pass one through Masked before
	// showing its query, headers or bodies.
	Entries []Entry
	// Missed says why some writes are absent. It is empty if none are.
	Missed   string
	Revision int64
}

// Snapshot copies the journal.
func (j *Journal) Snapshot() Snapshot {
	j.mu.Lock()
	defer j.mu.Unlock()
	s := Snapshot{Entries: make([]Entry, len(j.entries)), Missed: j.missed, Revision: j.revision}
	for i, e := range j.entries {
		s.Entries[i] = e.Entry
	}
	return s
}

// Revision rises with every change to the journal.
func (j *Journal) Revision() int64 {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.revision
}

// Changed returns a channel that is closed once the journal has moved on from the
// given revision: an entry was added or changed, or the journal was cleared.
func (j *Journal) Changed(revision int64) <-chan struct{} {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.revision != revision {
		already := make(chan struct{})
		close(already)
		return already
	}
	if j.changed == nil {
		j.changed = make(chan struct{})
	}
	return j.changed
}

// index is where the entry with this seq is; negative if it is gone.
func (j *Journal) index(seq int64) int {
	return len(j.entries) - 1 - int(j.seq-seq)
}

func (j *Journal) notify() {
	j.revision++
	if j.changed != nil {
		close(j.changed)
		j.changed = nil
	}
}

func (j *Journal) resize(by int) {
	j.bytes += by
	j.budget.used.Add(int64(by))
}

// evict drops the oldest entries until the rest fit. A read that is older than every
// write says nothing of any write, so only a lost write counts as missed.
func (j *Journal) evict(limit int) {
	for j.bytes > limit {
		oldest := j.entries[0]
		j.entries[0] = nil
		j.entries = j.entries[1:]
		j.resize(-oldest.size)
		if oldest.Operation.Writes() {
			j.missed = overflowed
		}
	}
}
