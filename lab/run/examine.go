package run

import (
	"errors"

	"github.com/onceplane/onceplane/lab/evidence"
	"github.com/onceplane/onceplane/lab/verdict"
)

// This file gives each run its evidence, and the verdict's findings.

// Examine judges a run's requests by the evidence.
func (r *Runner) Examine(o *Observed, proof *evidence.Run) {
	o.Evidence = proof
	o.Findings = verdict.Findings(o.lastWord(), proof, r.options.ignores)
	for i := range o.Findings {
		f := &o.Findings[i]
		f.Message = r.report.Hide(f.Message)
		f.Cost = r.report.Hide(f.Cost)
	}
}

// Learn compares two clean runs, and examines each by what both teach. If the observer is of no use, it returns an
// error too.
func (r *Runner) Learn(first, second *Observed) (_ *evidence.Baseline, err error) {
	baseline := evidence.Learn(first.Entries, second.Entries, r.options.Setup != "")
	if first.Observation != nil {
		err = baseline.Observe(*first.Observation, *second.Observation)
		r.knowsServer = true
	}
	firstProof, secondProof := baseline.Clean()
	r.Examine(first, firstProof)
	r.Examine(second, secondProof)
	return baseline, r.hideObserverError(err)
}

// Compare examines a later run by what the clean runs taught.
func (r *Runner) Compare(o *Observed, baseline *evidence.Baseline) error {
	proof := baseline.Of(o.Entries, o.Finished())
	if o.Observation != nil {
		if err := proof.Observe(o.Observation.Span, o.Finished()); err != nil {
			return r.hideObserverError(err)
		}
	}
	r.Examine(o, proof)
	return nil
}

// hideObserverError masks an error that may quote the observer's output.
func (r *Runner) hideObserverError(err error) error {
	if err == nil {
		return nil
	}
	return ObserverError(errors.New(r.report.Hide(err.Error())))
}
