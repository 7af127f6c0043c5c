package check

import (
	"fmt"
	"slices"

	"github.com/onceplane/onceplane/lab/content"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/verdict"
)

// A client may answer a failure by asking another operation for the same work, as one does that has a second mail
// provider. Traffic cannot tell that from a report of the failure. This file says what is then unknown.

// fallbackFor returns a write that may have done the work of a request which the client never saw succeed. It is of
// an operation that no clean run needed, and it has a value of that request's body.
func (b *Baseline) fallbackFor(attempts []*journal.Entry, entries []journal.Entry) *journal.Entry {
	failed := attempts[0]
	if !failed.Operation.UserAPI || !failed.Operation.Writes() || b.isObserved(failed.Operation.ID) ||
		slices.ContainsFunc(attempts, (*journal.Entry).Succeeded) {
		return nil
	}
	return first(entries, func(e *journal.Entry) bool {
		op := e.Operation
		isNew := b.census.commits[op.ID] == 0 && b.censusAgain.commits[op.ID] == 0
		return e.Seq > failed.Seq && isNew && e.MayHaveRun() && !op.Deletes && !op.Idempotent && shareValue(failed, e)
	})
}

func (b *Baseline) isObserved(operation string) bool {
	return b.evidence != nil && b.evidence.Sees(operation)
}

func shareValue(a, b *journal.Entry) bool {
	others := telling(b)
	return slices.ContainsFunc(telling(a), func(value string) bool { return slices.Contains(others, value) })
}

// telling returns the values of a request's body that are long enough not to meet by chance.
func telling(e *journal.Entry) (values []string) {
	const shortest = 3
	body, _ := content.Parse(e.Request.Get("Content-Type"), e.Request.Body)
	for _, leaf := range body.Leaves() {
		if len(leaf.Text()) >= shortest && leaf.Kind != content.Bool {
			values = append(values, leaf.Text())
		}
	}
	return values
}

// doubtAboutFallback returns nil if the run has no fallback, or if that cannot matter.
func (b *Baseline) doubtAboutFallback(trial *Trial, faulted []*journal.Entry, lost *loss, o *Options) *run.Problem {
	fallback := b.fallbackFor(faulted, trial.Entries)
	if fallback == nil {
		return nil
	}
	failed := faulted[0]
	onAPI := &doubts{api: o.APIOf(fallback.Operation.ID), options: &o.Options}
	p := &run.Problem{
		Requests: append(seqs(faulted), fallback.Seq),
		Message: fmt.Sprintf("After request #%d went wrong, the client sent some of its values to %s, as #%d. The clean runs do not.",
			failed.Seq, fallback.Operation.ID, fallback.Seq),
		Offers: []run.Offer{
			onAPI.offer("idempotent", []string{journal.OwnID(onAPI.api, fallback.Operation.ID)}, "that call does not do the same work"),
			{Flags: "--observe 'COMMAND'", If: "a command can print a count that both calls change"},
		},
	}
	switch {
	case lost != nil && lost.operation == failed.Operation.ID && lost.rule == "":
		p.Outcome = run.Inconclusive
		p.Title = "a write was lost, or done through another call"
		p.Fix = "To find out, check again with one of the lines below."
	case lost == nil && slices.ContainsFunc(faulted, (*journal.Entry).MayHaveRun) && !o.Ignores(verdict.PossibleDuplicate, failed.Operation.ID):
		p.Outcome = Unproven
		p.Rule = verdict.PossibleDuplicate
		p.Title = "a write may have been done again through another call"
		p.Fix = "Fall back only after a refusal. After a lost response or a 5xx the work may be done, so retry the same call with its key."
	default:
		return nil
	}
	return p
}
