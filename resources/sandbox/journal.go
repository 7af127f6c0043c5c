package sandbox

import (
	"cmp"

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
	if err := cmp.Or(s.manager.checkOperation(filter.Operation), s.manager.checkKind(filter.Fault)); err != nil {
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
	return contract.Of(s.Journal.Tally(), s.manager.Operations())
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
