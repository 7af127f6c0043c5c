package check

import (
	"fmt"

	"github.com/onceplane/onceplane/lab/run"
)

// This file words the reasons for which a command that varies cannot be judged.

const keepStateInRunDir = "make the command do the same in every run. If it keeps state in files, keep them in " +
	"$ONCEPLANE_RUN_DIR, which starts empty each time"

// differsWhenRepeated rewords the obstacle of the second clean run, which the first did not meet.
func differsWhenRepeated(p run.Problem, advice run.Advice, o *Options) run.Problem {
	second := "In the second, "
	if advice.Reset == "" {
		second += "with a new sandbox, "
	}
	p.Message = "The first clean run worked. " + second + p.Title + ". " + p.Message
	p.Title = "the command does not do the same in every run"
	p.Fix = run.Sentence(keepStateInRunDir)
	if advice.Reset != "" && o.Setup == "" {
		p.Fix = advice.Reset + " " + p.Fix
	}
	return p
}

func neverFired(trial *Trial) run.Problem {
	return run.Problem{
		Outcome: run.Inconclusive,
		Title:   "the fault never fired",
		Message: fmt.Sprintf("This time the command exited %d without a %s that the fault could hit.",
			trial.Exit.ExitCode, trial.Operation),
		Fix:      run.Sentence(keepStateInRunDir),
		Requests: run.LastFew(trial.Entries),
	}
}
