package probe

import (
	"fmt"
	"slices"

	"github.com/onceplane/onceplane/lab/run"
)

// A wording is the part of a finding that is the same wherever it is found.
type wording struct {
	outcome           run.Outcome
	title, cause, fix string
}

// A finding is a flaw, a warning, or the reason why an experiment shows nothing.
type finding struct{ run.Problem }

func (w wording) because(format string, args ...any) *finding {
	return &finding{run.Problem{Outcome: w.outcome, Title: w.title, Cause: w.cause, Fix: w.fix, Message: fmt.Sprintf(format, args...)}}
}

// on gives the finding its requests. The last one shows the flaw, if it is one.
func (f *finding) on(answers ...*answer) *finding {
	f.Requests = nil
	for _, a := range answers {
		if f.Requests = append(f.Requests, a.Seq); f.Outcome == Broken {
			f.Culprit = a.Seq
		}
	}
	slices.Sort(f.Requests)
	f.Requests = slices.Compact(f.Requests)
	return f
}

// listed adds what the list showed, which is then the evidence.
func (f *finding) listed(c tally, answers ...*answer) *finding {
	f.Message += fmt.Sprintf(" The list, #%d, then had %d new items, where one request makes %d.", c.after.Seq, c.made, c.usual)
	return f.on(append(slices.Clone(answers), c.after)...)
}

func (f *finding) broken() bool { return f != nil && f.Outcome == Broken }
