package probe

import (
	"fmt"
	"slices"

	"github.com/onceplane/onceplane/lab/run"
)

// A wording is the part of a finding that is the same wherever it is found. Reports make one finding of all that have
// the same title and fix.
type wording struct {
	outcome           run.Outcome
	title, cause, fix string
}

// A finding is a flaw, a warning, or the reason why an experiment shows nothing.
type finding struct{ run.Problem }

func (w wording) because(format string, args ...any) *finding {
	return &finding{run.Problem{
		Outcome: w.outcome,
		Title:   w.title,
		Cause:   w.cause,
		Fix:     w.fix,
		Message: fmt.Sprintf(format, args...),
	}}
}

// on adds the requests that the finding is about. The last one shows the flaw, if it is one.
func (f *finding) on(answers ...*answer) *finding {
	for _, a := range answers {
		f.add(a.Seq)
	}
	return f
}

// shownBy adds a count's evidence.
func (f *finding) shownBy(c count) *finding {
	if c.Why != "" {
		f.Message += " " + c.Why
	}
	for _, seq := range c.seqs {
		f.add(seq)
	}
	return f
}

// offering adds the flags that would settle a doubt.
func (f *finding) offering(offers ...run.Offer) *finding {
	f.Offers = offers
	return f
}

func (f *finding) add(seq int64) {
	at, isKnown := slices.BinarySearch(f.Requests, seq)
	if !isKnown {
		f.Requests = slices.Insert(f.Requests, at, seq)
	}
	if f.Outcome == Broken {
		f.Culprit = seq
	}
}

func (f *finding) broken() bool { return f != nil && f.Outcome == Broken }
