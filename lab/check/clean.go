package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/prose"
	"github.com/onceplane/onceplane/lab/evidence"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
)

// makeCleanRuns makes the two clean runs and the rerun, and judges them. It sets the report's Clean in any case.
func (c *Check) makeCleanRuns(ctx context.Context, runner *run.Runner, report *run.Report) (_ *Baseline, err error) {
	var first, second run.Run
	if first.Observed, _, err = c.observeClean(ctx, runner, false); err != nil {
		return nil, err
	}
	runner.Examine(&first.Observed, evidence.Of(first.Entries))
	obstacle := runner.JudgeClean(&first)
	report.Clean = first
	if obstacle != nil {
		return nil, errors.New(obstacle.Title)
	}

	var again run.Observed
	if second.Observed, again, err = c.observeClean(ctx, runner, true); err != nil {
		return nil, fmt.Errorf("in the second clean run, %w", err)
	}
	runner.Examine(&second.Observed, evidence.Of(second.Entries))
	obstacle = runner.JudgeClean(&second)
	if obstacle != nil {
		*obstacle = differsWhenRepeated(*obstacle, runner.Target().Advice(), &c.options)
		if !first.Fails {
			report.Clean = second
		}
		return nil, errors.New(obstacle.Title)
	}

	learned, observerErr := runner.Learn(&first.Observed, &second.Observed)
	baseline := NewBaseline(&first.Observed, &second.Observed, isResumable(&second.Execution, &again, learned))
	baseline.evidence = learned
	baseline.judgeClean(&first, &c.options)
	baseline.judgeClean(&second, &c.options)
	report.Clean = first
	if hasMoreToSay(&second, &first) {
		report.Clean = second
	}
	return baseline, observerErr
}

// isResumable reports whether a command that was run again after a clean run did nothing twice.
func isResumable(clean *run.Execution, again *run.Observed, learned *evidence.Baseline) bool {
	if again.Exit.ExitCode != 0 || again.Missed != "" || slices.ContainsFunc(again.Entries, didWork) {
		return false
	}
	if again.Observation != nil && learned.IsMovedOver(again.Observation.Span) {
		return false
	}
	both := learned.Of(slices.Concat(clean.Entries, again.Entries), true)
	return !slices.ContainsFunc(both.Repeats(), func(repeat evidence.Repeat) bool {
		ran := both.HowOften(repeat.Earlier, repeat.Later).Ran
		isInRerun := repeat.Later.Seq > clean.Entries[len(clean.Entries)-1].Seq
		return isInRerun && (ran == evidence.Twice || ran == evidence.Unknown && !repeat.SameKey)
	})
}

// didWork reports whether a request made a resource or did something that cannot be taken back.
func didWork(e journal.Entry) bool { return len(e.Effects) > 0 && e.Committed || namedNothing(&e) }

func hasMoreToSay(clean, other *run.Run) bool {
	if clean.Fails != other.Fails {
		return clean.Fails
	}
	if len(clean.Accepted)+len(other.Accepted) > 0 && len(clean.Problems) != len(other.Problems) {
		return len(clean.Problems) > len(other.Problems)
	}
	return len(clean.EveryProblem())+len(clean.Findings) > len(other.EveryProblem())+len(other.Findings)
}

// judgeClean judges a clean run by what both have taught. A slow or failing upstream makes a client retry with no fault.
func (b *Baseline) judgeClean(clean *run.Run, o *Options) {
	trial := &Trial{Run: run.Run{Observed: clean.Observed}}
	trial.Problems = trial.unsafeProblems(nil, b.upstreamSurplus(trial))
	b.lookPastAccepted(trial, nil, o)
	clean.Problems = trial.Problems
	clean.Accepted = trial.Accepted
	clean.Fails = len(clean.Problems) > 0
	if !clean.Fails {
		clean.Problems = unprovenProblems(clean.Findings)
		o.SetAsideAccepted(clean)
		clean.Fails = o.Strict && len(clean.Problems) > 0
	}
	for i := range clean.Problems {
		clean.Problems[i].Outcome = ""
	}
}

// learned says in a few sentences what the clean runs showed.
func (b *Baseline) learned(o *Options) string {
	var sentences []string
	if b.Resumable {
		sentences = append(sentences, "The command is resumable: run again, it does nothing twice.")
	}
	if o.Observe == "" {
		return strings.Join(sentences, " ")
	}
	sentences = append(sentences, b.evidence.DescribeSight(b.writesBySight())...)
	return strings.Join(sentences, " ")
}

// writesBySight names the writes that were seen to move the observer, and the others.
func (b *Baseline) writesBySight() (seen, unseen []string) {
	for _, operation := range b.clean.Writes() {
		if b.evidence.Sees(operation.ID) {
			seen = append(seen, operation.ID)
		} else {
			unseen = append(unseen, operation.ID)
		}
	}
	return seen, unseen
}

// basis says what a pass rests on.
func (b *Baseline) basis() string {
	var sources []string
	add := func(source string, holds func(*journal.Operation) bool) {
		if slices.ContainsFunc(b.clean.Writes(), holds) {
			sources = append(sources, source)
		}
	}
	add("exact counts", func(op *journal.Operation) bool { return !op.Proxied })
	add("the observer", func(op *journal.Operation) bool { return b.evidence.Sees(op.ID) })
	add("responses", func(op *journal.Operation) bool { return op.Proxied && !b.evidence.Sees(op.ID) })
	return prose.Series(sources)
}
