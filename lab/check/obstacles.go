package check

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/lab/journal"
)

// This file words the reasons for which a run cannot be judged.

const pointItHere = "Point the client at the emulator. The command's environment has ONCEPLANE_URL, ONCEPLANE_PROJECT, " +
	"ONCEPLANE_TOKEN (a bearer token) and each vendor API's variables, with new credentials in every run. If the client " +
	"reads other names, set them as in --env 'API_URL={url}/api/v1' --env 'API_TOKEN={token}'. A $VARIABLE in the " +
	"command's own arguments needs sh -c '…' around it."

const (
	hasNoPath       = "ONCEPLANE_URL has no path of its own."
	checkAWrite     = "Check a command that creates, changes or deletes something."
	tryItInASandbox = "Make it exit 0 in an empty sandbox first. `onceplane serve` and `onceplane env` give it one to try."
)

func noRequest() Problem {
	return Problem{
		Title:   "the command made no request",
		Message: "The command exited 0, but no request reached the emulator with this run's credentials.",
		Fix:     pointItHere,
	}
}

func (u UnknownRoute) String() string {
	if u.Nearest == "" {
		return u.Request
	}
	return u.Request + " (the nearest route is " + u.Nearest + ")"
}

func unknownRoute(clean *Run) Problem {
	var requests []string
	for _, unknown := range clean.UnknownRoutes {
		requests = append(requests, unknown.String())
	}
	return Problem{
		Title:   "the command asked for a path that does not exist",
		Message: fmt.Sprintf("The API has no route for %s. The command exited %d.", series(requests), clean.Exit.ExitCode),
		Fix:     "Correct the path, or the base URL that the client puts in front of it. " + hasNoPath,
	}
}

func noWrite(clean *Run) Problem {
	return Problem{
		Title: "the command made no write", Requests: lastFew(clean.Entries),
		Message: fmt.Sprintf("The command made %s, and none that changes anything. Only a write can be retried unsafely.",
			english.Plural(len(clean.Entries), "request", "")),
		Fix: checkAWrite,
	}
}

func allRefused(clean *Run) Problem {
	return Problem{
		Title: "every write was refused", Requests: lastFew(clean.Entries),
		Message: "The command exited 0, but none of its writes took effect, although no fault was armed.",
		Fix:     "Correct the requests, and make the command exit with an error when one is refused.",
	}
}

func failedClean(clean *Run) Problem {
	p := Problem{
		Title: "the command fails even with no fault", Requests: lastFew(clean.Entries),
		Message: fmt.Sprintf("The command exited %d, so there is no good run to compare others with.", clean.Exit.ExitCode),
		Fix:     tryItInASandbox,
	}
	if len(clean.Entries) == 0 {
		p.Message += " No request reached the emulator with this run's credentials."
		p.Fix = pointItHere
	}
	return p
}

func timedOut(run *Run) Problem {
	return Problem{
		Outcome: Inconclusive, Title: "the command timed out", Requests: lastFew(run.Entries),
		Message: fmt.Sprintf("The command had not ended after %s, and was stopped. It had made %s.",
			Round(run.Exit.Duration), english.Plural(len(run.Entries), "request", "")),
		Fix: "If it is only slow, raise --timeout. If it waits or retries for ever, give it a limit.",
	}
}

func incomplete(run *Run) Problem {
	p := Problem{
		Outcome: Inconclusive, Title: "the command made too many requests to judge",
		Message: "A clean run's journal holds 8 MiB, which is about 4,000 creates. The command passed that limit, and was stopped.",
		Fix:     "Check a smaller part of the client's work at a time.",
	}
	if run.Operation != "" {
		p.Message = "Under a fault a run's journal holds 64 MiB, and all runs at a time 256 MiB. The command passed that limit."
		p.Fix = "If it polls or retries with no pause, give it one. Otherwise check less at a time, or lower --jobs."
	}
	return p
}

const keepStateInRunDir = "make the command do the same in every run. If it keeps state in files, keep them in " +
	"$ONCEPLANE_RUN_DIR, which starts empty each time"

// differsWhenRepeated rewords the obstacle of the second clean run, which the first did not meet.
func differsWhenRepeated(p Problem) Problem {
	p.Message = "The first clean run worked. In the second, with a new sandbox, " + p.Title + ". " + p.Message
	p.Title, p.Fix = "the command does not do the same in every run", sentence(keepStateInRunDir)
	return p
}

func neverFired(run *Run) Problem {
	return Problem{
		Outcome: Inconclusive, Title: "the fault never fired", Requests: lastFew(run.Entries), Fix: sentence(keepStateInRunDir),
		Message: fmt.Sprintf("This time the command exited %d without a %s that the fault could hit.", run.Exit.ExitCode, run.Operation),
	}
}

func sentence(clause string) string { return strings.ToUpper(clause[:1]) + clause[1:] + "." }

func lastFew(entries []journal.Entry) []int64 {
	var last []int64
	for i := max(0, len(entries)-3); i < len(entries); i++ {
		last = append(last, entries[i].Seq)
	}
	return last
}
