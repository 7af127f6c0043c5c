package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/verdict"
)

// A ruleWarning is the first finding of a rule that only warned, with every operation that had one.
type ruleWarning struct {
	*verdict.Finding
	Run        *run.Run
	Operations []string
}

// ruleWarnings has each rule once, unless a failure has more to say about the same run.
func ruleWarnings(report *run.Report) (all []*ruleWarning) {
	for _, r := range report.EveryRun() {
		for i := range r.Findings {
			f := &r.Findings[i]
			_, inGrid := report.Method.Row(run.Outcome(f.Rule))
			isToldOtherwise := r.Fails && r != &report.Clean || r.Outcome == run.Accepted
			if f.Severity != verdict.Warning || f.Ignored || f.Unproven() || inGrid || isToldOtherwise {
				continue
			}
			at := slices.IndexFunc(all, func(w *ruleWarning) bool { return w.Rule == f.Rule })
			if at < 0 {
				at = len(all)
				all = append(all, &ruleWarning{Finding: f, Run: r})
			}
			all[at].Operations = xslices.AddNew(all[at].Operations, f.Operation)
		}
	}
	return all
}

func (p *page) warnings(report *run.Report) {
	for _, w := range ruleWarnings(report) {
		p.paragraph(span{"Warning: ", yellow}, span{w.Title(), bold})
		p.field("Why", fmt.Sprintf("In %s: %s", runName(w.Run), w.Message))
		p.field("Fix", w.Fix)
		p.field("Rule", w.Rule+", on "+strings.Join(w.Operations, ", "))
		p.line()
	}
	for _, warning := range report.Warnings() {
		p.paragraph(span{"Warning: ", yellow}, span{text: warning})
		p.line()
	}
}
