package sandbox

import (
	"cmp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/secret"

	"github.com/onceplane/onceplane/lab/contract"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/verdict"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
)

// ClearJournal starts a new verdict, and keeps all else.
func (s *Sandbox) ClearJournal() error {
	s.Journal.Clear()
	return s.write(func(tx *db.Tx) error { return tx.SetWriter("") })
}

// Entries returns a page of the journal, masked. The query sets the filter's Limit, and may raise its After.
func (s *Sandbox) Entries(q core.Query, filter journal.Filter) (*core.Page[journal.Entry], error) {
	if err := cmp.Or(s.Manager.checkOperation(filter.Operation), s.Manager.checkKind(filter.Fault)); err != nil {
		return nil, err
	}
	page, err := core.NewPage[journal.Entry](q, core.OldestFirst)
	if err != nil {
		return nil, err
	}
	cursor, limit := page.Wanted()
	filter.After = max(filter.After, cursor)
	filter.Limit = limit
	for _, e := range s.Journal.List(filter) {
		page.Add(e.Seq, e)
	}
	return page, nil
}

// Contract reports on the requests since the journal was last cleared.
func (s *Sandbox) Contract() contract.Report {
	return contract.Of(s.Journal.Tally(), s.Manager.Operations())
}

// Verdict judges the journal as it is now.
func (s *Sandbox) Verdict(ignores ...verdict.Ignore) (verdict.Verdict, error) {
	row, err := s.Manager.cloud.DB.Sandbox(s.ID)
	if err != nil {
		return verdict.Verdict{}, orGone(err, s.ID)
	}
	record := s.Journal.Snapshot()
	if row.Writer != "" && row.Writer != s.Manager.process {
		record.Missed = "the journal lacks writes that were made before a restart or through another replica; " +
			"clear it, and send the whole test to one server"
	}
	return verdict.Judge(record, s.Faults.List(), ignores), nil
}

// History returns the journal's entries, oldest first. Each one's Changed is complete: it also has the entry's effects,
// and what its operations have changed so far. Those ids are masked, as the console shows them.
func (s *Sandbox) History() []journal.Entry {
	entries := slices.Clone(s.Journal.Snapshot().Entries)
	for i := range entries {
		e := &entries[i]
		e.Changed = slices.Concat(e.Changed, s.Manager.cloud.ChangedLater(e.JobIDs))
		for _, effect := range e.Effects {
			if effect.ID != "" && effect.Kind != journal.Message {
				e.Changed = append(e.Changed, effect.Ref())
			}
		}
		for j, id := range e.Changed {
			if strings.HasPrefix(id, "/") {
				e.Changed[j] = secret.HideID(id)
			}
		}
	}
	return entries
}

// severalWriters is a sandbox's Writer once two processes have written to it.
const severalWriters = "several"

// RecordWriter notes, in a write's own transaction, that this process's journal has the write. So any other
// process can tell that its journal lacks it. It costs a write only when the writer changes.
func (m *Manager) RecordWriter(tx *db.Tx) error {
	switch tx.Sandbox.Writer {
	case m.process, severalWriters:
		return nil
	case "":
		return tx.SetWriter(m.process)
	}
	return tx.SetWriter(severalWriters)
}
