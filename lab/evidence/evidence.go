// Package evidence answers one question for the verdict, the console, check and probe: how often did a write run?
//
// Behind the proxy the answer rests on what the user said, on the observer, or on the upstream's responses. Where
// none of them shows it, the answer is that it is not known. The package is pure: it reads a journal's entries, and
// what the observer printed.
package evidence

import (
	"sync"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/journal"
)

// A Count is how often a write ran.
type Count int

// The counts.
const (
	Unknown  Count = iota
	Harmless       // it may have run again, and that leaves the same state
	Once
	Twice // or more often
)

// An Answer is a count with its evidence.
type Answer struct {
	Ran Count
	// Why is a sentence that gives the evidence, or says what is missing.
	Why string
	// ByObserver is false if the responses gave the answer, or the user did.
	ByObserver bool
	// Hint is a value for --id that would settle an unknown count, if the responses have one.
	Hint string
}

// A Run is the evidence about one journal.
type Run struct {
	baseline  *Baseline // has learned nothing if there were no clean runs
	exchanges []*exchange
	bySeq     map[int64]*exchange
	// origins has, for each value, the first place in the run at which it was seen.
	origins func() map[apiValue]origin
	// namespaces are those of the operations that were called.
	namespaces []string

	repeats []Repeat
	state   comparison
}

// Of returns the evidence that a journal holds by itself, with no clean run to compare it with.
func Of(entries []journal.Entry) *Run { return newRun(&Baseline{}, entries) }

func newRun(b *Baseline, entries []journal.Entry) *Run {
	r := &Run{baseline: b, bySeq: make(map[int64]*exchange, len(entries))}
	all := make([]exchange, len(entries))
	for i := range entries {
		x := &all[i]
		x.Entry = &entries[i]
		r.exchanges = append(r.exchanges, x)
		r.bySeq[x.Seq] = x
		r.namespaces = xslices.AddNew(r.namespaces, x.Operation.Namespace())
	}
	r.origins = sync.OnceValue(r.findOrigins)
	return r
}

// Entries returns those of the run.
func (r *Run) Entries() []*journal.Entry {
	return xslices.Map(r.exchanges, func(x *exchange) *journal.Entry { return x.Entry })
}

// HowOften says how often a write ran, given two or more attempts at it that may have run, oldest first.
func (r *Run) HowOften(attempts ...*journal.Entry) Answer {
	operation := attempts[0].Operation
	if operation.Idempotent {
		return Answer{Ran: Harmless, Why: "--idempotent says that a repeat is harmless."}
	}
	if !operation.Proxied {
		return counted(attempts)
	}
	shown := r.byResponses(attempts)
	doubt := r.doubtBetween(attempts[0], attempts[len(attempts)-1])
	if doubt != "" && shown.Ran == Twice {
		shown = Answer{Why: doubt}
	}
	observed := r.state.counts[operation.ID]
	switch {
	case observed == Twice && shown.Ran != Twice:
		return Answer{Ran: Twice, ByObserver: true, Why: "The observer shows that it ran twice."}
	case observed == Once, observed == Harmless && shown.Ran != Twice:
		return Answer{Ran: observed, ByObserver: true, Why: "The observer shows no more than the clean run made."}
	}
	return shown
}

// counted is for the emulator and the mock, which know what they did. But the mock cannot know what the real API
// does with a key that the spec leaves out.
func counted(attempts []*journal.Entry) Answer {
	if KeptUndeclaredKey(attempts...) {
		return Answer{Ran: Unknown, Why: "The mock cannot tell whether the real API honours that key."}
	}
	return Answer{Ran: Twice, Why: "Each attempt took effect."}
}

// KeptUndeclaredKey reports whether all the attempts have one well-known key that the spec does not declare.
func KeptUndeclaredKey(attempts ...*journal.Entry) bool {
	return xslices.All(attempts, func(e *journal.Entry) bool { return e.UndeclaredKey != "" && e.Key == attempts[0].Key })
}

// byResponses compares the last attempt with each before it. The worst answer counts.
func (r *Run) byResponses(attempts []*journal.Entry) Answer {
	const mostCompared = 10
	last := r.bySeq[attempts[len(attempts)-1].Seq]
	var worst Answer
	for i, e := range attempts[:min(len(attempts)-1, mostCompared)] {
		answer := r.compare(r.bySeq[e.Seq], last)
		if answer.Ran == Twice {
			return answer
		}
		if i == 0 || answer.Ran == Unknown {
			worst = answer
		}
	}
	return worst
}
