package evidence

import (
	"fmt"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/journal"
)

// This file is for a caller that can send requests of its own, and so can show what a key has to do with a response.

// OfCopies returns the evidence about a journal in which writes were repeated on purpose. It looks for no repeats.
func (b *Baseline) OfCopies(entries []journal.Entry) *Run { return newRun(b, entries) }

// WithControl says how often a write ran, given two successes under one key, and a control: the same request under a
// new key. A value that stays under the old key and changes with the new one names what the write made.
func (r *Run) WithControl(firstSeq, secondSeq, controlSeq int64) Answer {
	first := r.bySeq[firstSeq]
	second := r.bySeq[secondSeq]
	control := r.bySeq[controlSeq]
	shown := r.compare(first, second)
	if movedByAmount(first, second) != nil {
		return shown
	}
	shared := sharedIDs(first, second)
	if !control.succeeded() {
		if len(shared) > 0 && shown.Ran == Twice {
			return twoKindsOfID(shared[0])
		}
		return shown
	}

	id := r.ReturnedID(firstSeq)
	kept := xslices.Where(shared, func(v value) bool { return slices.ContainsFunc(control.response(), v.differsFrom) })
	switch {
	case id != r.ReturnedID(secondSeq) && len(kept) > 0:
		return twoKindsOfID(kept[0])
	case id != r.ReturnedID(secondSeq), numberMoved(first, second):
		return shown
	case id != "" && !first.gave(id) && id != r.ReturnedID(controlSeq):
		return keptByKey(id)
	case len(kept) > 0:
		return keptByKey(kept[0].text)
	}
	moved := movedByAmount(first, control)
	if moved != nil {
		why := fmt.Sprintf("Only the request with a new key moved %q by its amount.", moved.second.path)
		return Answer{Ran: Once, Why: why}
	}
	return shown
}

func keptByKey(id string) Answer {
	return Answer{Ran: Once, Why: fmt.Sprintf("Both responses name %q, and a new key gets another id.", id)}
}

// twoKindsOfID is for responses that may each have an id of their own, or that are about a write of which only a part ran again.
func twoKindsOfID(kept value) Answer {
	return Answer{
		Why:  fmt.Sprintf("The responses have different ids, but the same value in %q.", kept.path),
		Hint: kept.exactPlace(),
	}
}

// sharedIDs returns the values that both responses have, and that could name something.
func sharedIDs(first, second *exchange) []value {
	again := second.candidates()
	return xslices.Where(first.candidates(), func(v value) bool { return slices.Contains(again, v) && !first.gave(v.text) })
}

// gave reports whether a value is in the request, or is made from its key.
func (x *exchange) gave(text string) bool {
	const shortestKey = 6
	key := strings.Trim(x.Key, `"`)
	return x.sends(text) || len(key) >= shortestKey && strings.Contains(text, key)
}

// numberMoved reports whether a count or a sum differs between two responses.
func numberMoved(first, second *exchange) bool {
	return slices.ContainsFunc(differences(first, second), func(pair valuePair) bool {
		_, isNumber := pair.distance()
		return isNumber
	})
}
