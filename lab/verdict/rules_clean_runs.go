package verdict

import (
	"fmt"
	"slices"

	"github.com/onceplane/onceplane/lab/evidence"
	"github.com/onceplane/onceplane/lab/journal"
)

// The rules in this file hold a whole run against the clean runs.

// unprovenRepeats finds the doubts that only the clean runs bring to light: a request that was sent once too often,
// but not as a plain retry.
func unprovenRepeats(proof *evidence.Run, known []Finding) []Finding {
	var found []Finding
	for _, repeat := range proof.Repeats() {
		first := repeat.Earlier
		second := repeat.Later
		isKnown := slices.ContainsFunc(known, func(f Finding) bool {
			return f.Unproven() && slices.Contains(f.Requests, second.Seq)
		})
		answer := proof.HowOften(first, second)
		if isKnown || repeat.SameKey || answer.Ran != evidence.Unknown || repeat.UnderTwoKeys() {
			continue
		}
		doubt := doubtOf(first, second, answer)
		found = append(found, Finding{
			Rule: PossibleDuplicate, Severity: Warning, Operation: second.Operation.ID, Evidence: Inferred, Doubt: doubt,
			Requests: []int64{first.Seq, second.Seq},
			Fix:      doubt.advice(second.Operation),
			Message: fmt.Sprintf("The client sent %s more often than the clean run needs. "+
				"Request #%d asks for what #%d had, with %s. %s",
				second.Operation.ID, second.Seq, first.Seq, keyWords(first, second), answer.Why),
		})
	}
	return found
}

// stateDiffers is one finding for all that the observer shows. It cites the repeat that explains it, or else the fault.
func stateDiffers(proof *evidence.Run) []Finding {
	differences := proof.Differences()
	cited := citedFor(proof)
	if len(differences) == 0 || len(cited) == 0 {
		return nil
	}
	f := Finding{
		Rule: stateDiffersRule, Severity: Error, Operation: cited[0].Operation.ID, Evidence: Observed,
		Cost:    evidence.Summary(differences),
		Message: "The observer shows " + evidence.Summary(differences) + ".",
		Fix:     "Make the command exit with an error unless all its work is done.",
	}
	if differences[0].Surplus {
		f.Fix = fmt.Sprintf(noKeyFix, f.Operation)
	}
	for _, e := range cited {
		f.Requests = append(f.Requests, e.Seq)
	}
	return []Finding{f}
}

func citedFor(proof *evidence.Run) []*journal.Entry {
	repeat := proof.Culprit()
	if repeat != nil {
		return []*journal.Entry{repeat.Earlier, repeat.Later}
	}
	entries := proof.Entries()
	i := slices.IndexFunc(entries, func(e *journal.Entry) bool { return e.Fault != "" })
	if i >= 0 {
		return entries[i : i+1]
	}
	return entries[max(0, len(entries)-1):]
}
