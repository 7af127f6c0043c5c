package sandbox

import "github.com/onceplane/onceplane/lab/contract"

// Contract reports on the requests since the journal was last cleared.
func (s *Sandbox) Contract() contract.Report {
	return contract.Of(s.Journal.Tally(), s.manager.Operations())
}
