package sandbox

import (
	"github.com/onceplane/onceplane/lab/verdict"
)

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
