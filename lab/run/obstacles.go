package run

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/internal/prose"
	"github.com/onceplane/onceplane/lab/journal"
)

// This file finds and words the reasons for which a run cannot be judged.

// JudgeClean fills in the problems of a clean run. If no other run can be held against it, it returns the last of
// them, which says why.
func (r *Runner) JudgeClean(clean *Run) (obstacle *Problem) {
	r.options.spellOutOperations(clean.Entries)
	if silent, found := r.silentAPI(clean); found {
		clean.Problems = []Problem{silent}
		return &clean.Problems[0]
	}
	clean.Problems = RuleProblems(clean.Findings, "")
	r.options.SetAsideAccepted(clean)
	clean.Fails = len(clean.Problems) > 0
	found, ok := obstacleIn(clean, r.target.Advice().withService(r.report.Method))
	if !ok {
		return nil
	}
	found.Outcome = ""
	if clean.Fails {
		found.Requests = nil // the broken rule shows those that matter
	}
	clean.Problems = append(clean.Problems, found)
	return &clean.Problems[len(clean.Problems)-1]
}

func obstacleIn(clean *Run, advice Advice) (_ Problem, found bool) {
	wrote := slices.ContainsFunc(clean.Entries, func(e journal.Entry) bool { return e.Committed || e.MayHaveRun() && e.Succeeded() })
	disturbance, isDisturbed := clean.Disturbance()
	switch {
	case clean.ServiceDied():
		return ServiceDied(clean), true
	case clean.Missed != "":
		return Incomplete(clean), true
	case clean.Exit.TimedOut:
		return TimedOut(clean), true
	case clean.Exit.ExitCode == 0 && wrote:
		return Problem{}, false
	case isDisturbed:
		return disturbance, true
	case stoppedByUnknownRoute(clean):
		return unknownRoute(clean, advice), true
	case clean.Exit.ExitCode != 0:
		return failedClean(clean, advice), true
	case len(clean.Entries) == 0:
		return noRequest(advice), true
	case len(clean.Writes()) == 0:
		return noWrite(clean, advice), true
	}
	return allRefused(clean), true
}

// stoppedByUnknownRoute reports whether a wrong path is the best explanation of a clean run that came to nothing.
func stoppedByUnknownRoute(clean *Run) bool {
	if len(clean.UnknownRoutes) == 0 {
		return false
	}
	if len(clean.Entries) == 0 {
		return true
	}
	last := &clean.Entries[len(clean.Entries)-1]
	return last.Succeeded() || last.Operation.ID == "" // or else a real route refused it
}

func noRequest(advice Advice) Problem {
	return Problem{
		Title:   "the command made no request",
		Message: "The command exited 0, but no request reached " + advice.Name + ".",
		Fix:     advice.PointClient,
	}
}

func unknownRoute(clean *Run, advice Advice) Problem {
	var requests []string
	for _, unknown := range clean.UnknownRoutes {
		requests = append(requests, unknown.String())
	}
	return Problem{
		Title:   "the command asked for a path that does not exist",
		Message: fmt.Sprintf("The API has no route for %s. The command exited %d.", prose.Series(requests), clean.Exit.ExitCode),
		Fix:     "Correct the path, or the base URL that the client puts in front of it. " + advice.BasePath,
	}
}

func noWrite(clean *Run, advice Advice) Problem {
	p := Problem{
		Title: "the command made no write",
		Message: fmt.Sprintf("The command made %s, and none that changes anything. Only a write can be retried unsafely.",
			english.Plural(len(clean.Entries), "request", "")),
		Fix:      "Check a command that creates, changes or deletes something.",
		Requests: LastFew(clean.Entries),
	}
	if advice.GuessesWrites {
		p.Fix += " If one of these requests does, name it with --write."
	}
	return p
}

func allRefused(clean *Run) Problem {
	return Problem{
		Title:    "every write was refused",
		Message:  "The command exited 0, but none of its writes took effect, although no fault was armed.",
		Fix:      "Correct the requests, and make the command exit with an error when one is refused.",
		Requests: LastFew(clean.Entries),
	}
}

func failedClean(clean *Run, advice Advice) Problem {
	p := Problem{
		Title:    "the command fails even with no fault",
		Message:  fmt.Sprintf("The command exited %d, so there is no good run to compare others with.", clean.Exit.ExitCode),
		Fix:      advice.TryFirst,
		Requests: LastFew(clean.Entries),
	}
	if len(clean.Entries) == 0 {
		p.Message += " No request reached " + advice.Name + "."
		p.Fix = advice.PointClient
	}
	return p
}

// ServiceDied is the problem of a run in which the service ended by itself.
func ServiceDied(run *Run) Problem {
	p := Problem{
		Outcome:  Inconclusive,
		Title:    "the service died",
		Message:  fmt.Sprintf("The service exited %d before the run was over, although no fault was armed.", run.Service.ExitCode),
		Fix:      "Find the cause in its output. It has to keep running until it gets SIGTERM.",
		Requests: LastFew(run.Entries),
	}
	if run.Operation != "" {
		p.Message = fmt.Sprintf("The service exited %d before the run was over. What it would do once restarted is not known.", run.Service.ExitCode)
		p.Fix = "Make it handle a call that fails, which its output may show. If a supervisor is meant to restart it, put that in service.run."
	}
	return p
}

// TimedOut is the problem of a run whose command had to be stopped.
func TimedOut(run *Run) Problem {
	return Problem{
		Outcome: Inconclusive,
		Title:   "the command timed out",
		Message: fmt.Sprintf("The command had not ended after %s, and was stopped. It had made %s.",
			Round(run.Exit.Duration), english.Plural(len(run.Entries), "request", "")),
		Fix:      "If it is only slow, raise --timeout. If it waits or retries for ever, give it a limit.",
		Requests: LastFew(run.Entries),
	}
}

// Incomplete is the problem of a run whose journal overflowed.
func Incomplete(run *Run) Problem {
	p := Problem{Outcome: Inconclusive, Title: "the command made too many requests to judge"}
	if run.Operation == "" {
		p.Message = "A clean run's journal holds 8 MiB, which is about 4,000 creates. " +
			"The command passed that limit, and was stopped."
		p.Fix = "Check a smaller part of the client's work at a time."
		return p
	}
	p.Message = "Under a fault a run's journal holds 64 MiB, and all runs at a time 256 MiB. The command passed that limit."
	p.Fix = "If it polls or retries with no pause, give it one. Otherwise check less at a time, or lower --jobs."
	return p
}
