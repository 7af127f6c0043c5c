package journal

// Filter picks entries. A zero field picks all.
type Filter struct {
	Operation string
	Key       string
	Outcome   Outcome
	Fault     string // a kind
	// After is a seq: the listing starts with the entry after it.
	After int64
	// ChangedSince is a revision: only entries added or changed later are listed.
	ChangedSince int64
	Limit        int
}

// Match reports whether the filter picks e, leaving Limit aside.
func (f *Filter) Match(e *Entry) bool {
	return e.Seq > f.After && e.Revision > f.ChangedSince &&
		(f.Operation == "" || f.Operation == e.Operation.Name) &&
		(f.Key == "" || f.Key == e.Key) &&
		(f.Outcome == "" || f.Outcome == e.Outcome) &&
		(f.Fault == "" || f.Fault == e.Fault)
}

// Page is part of a journal.
type Page struct {
	Entries  []Entry // oldest first, masked
	More     bool    // there are further matches after the last entry
	Revision int64   // for Changed and Filter.ChangedSince
}

// List returns the entries that the filter picks.
func (j *Journal) List(f Filter) Page {
	page := Page{Entries: []Entry{}}

	j.mu.Lock()
	page.Revision = j.revision
	for _, e := range j.entries[max(0, j.index(min(max(f.After, 0), j.seq))+1):] {
		if !f.Match(e) {
			continue
		}
		if page.More = f.Limit > 0 && len(page.Entries) == f.Limit; page.More {
			break
		}
		page.Entries = append(page.Entries, *e)
	}
	j.mu.Unlock()

	for i, e := range page.Entries {
		page.Entries[i] = e.Masked()
	}
	return page
}

// Get returns the masked entry with the given seq, if the journal still has it.
func (j *Journal) Get(seq int64) (Entry, bool) {
	page := j.List(Filter{After: seq - 1, Limit: 1})
	if len(page.Entries) == 0 || page.Entries[0].Seq != seq {
		return Entry{}, false
	}
	return page.Entries[0], true
}
