package check

import (
	"github.com/onceplane/onceplane/lab/contract"
)

// contractOf makes the contract report of an execution, with the secrets hidden in its messages.
func (r *Runner) contractOf(x *Execution, secrets []string) *contract.Report {
	report, hide := contract.Of(x.tally, r.target.Specified()), masker(shortestGiven, append(r.options.secrets(), secrets...))
	for i := range report.Violations {
		report.Violations[i].Message = hide.Replace(report.Violations[i].Message)
	}
	return &report
}
