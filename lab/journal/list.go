package journal

// Filter picks entries. A zero field picks all.
type Filter struct {
	RequestID string
	Operation string
	Key       string
	Outcome   Outcome
	Fault     string // a kind
	// After is a seq: the listing starts with the entry after it.
	After int64
	Limit int
}

func (f *Filter) picks(e *Entry) bool {
	return (f.Operation == "" || e.Operation.IsNamed(f.Operation)) &&
		(f.RequestID == "" || f.RequestID == e.RequestID) &&
		(f.Key == "" || f.Key == e.Key) &&
		(f.Outcome == "" || f.Outcome == e.Outcome) &&
		(f.Fault == "" || f.Fault == e.Fault)
}

// List returns the entries that the filter picks, oldest first and masked.
func (j *Journal) List(f Filter) []Entry {
	var picked []Entry
	j.mu.Lock()
	for _, e := range j.entries[max(0, j.index(min(max(f.After, 0), j.seq))+1):] {
		if f.Limit > 0 && len(picked) == f.Limit {
			break
		}
		if f.picks(&e.Entry) {
			picked = append(picked, e.Entry)
		}
	}
	j.mu.Unlock()

	for i, e := range picked {
		picked[i] = e.Masked()
	}
	return picked
}
