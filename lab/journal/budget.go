package journal

import (
	"sync"
	"sync/atomic"
)

// Budget bounds the memory of a set of journals.
type Budget struct {
	each, total int
	used        atomic.Int64

	mu       sync.Mutex // taken before a journal's
	journals map[*Journal]struct{}
}

// NewBudget returns the memory that the journals of one process may take: 8 MiB each, and 256 MiB together.
func NewBudget() *Budget { return NewBudgetOf(8<<20, 256<<20) }

// NewBudgetOf allows each journal so many bytes, and all of them together a total.
func NewBudgetOf(each, total int) *Budget {
	return &Budget{each: each, total: total, journals: map[*Journal]struct{}{}}
}

// Open starts an empty journal. Close it to give its memory back.
func (b *Budget) Open() *Journal {
	j := &Journal{budget: b, limit: b.each, counter: newCounter(0)}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.journals[j] = struct{}{}
	return j
}

func (b *Budget) remove(j *Journal) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.journals, j)
}

// enforce makes room at the cost of the largest journals, so that sandboxes which
// were filled and left behind do not starve a new one.
func (b *Budget) enforce() {
	if b.used.Load() <= int64(b.total) {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for b.used.Load() > int64(b.total) {
		var largest *Journal
		most := 0
		for j := range b.journals {
			j.mu.Lock()
			if j.bytes > most {
				largest = j
				most = j.bytes
			}
			j.mu.Unlock()
		}
		if largest == nil {
			return
		}
		largest.mu.Lock()
		largest.evict(most * 3 / 4)
		largest.notify()
		largest.mu.Unlock()
	}
}
