package check

import (
	"fmt"

	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/internal/lab/journal"
)

// This file words the reasons for which a run cannot be judged.

const pointItHere = "Point the client at the emulator. The command's environment has ONCEPLANE_URL, ONCEPLANE_PROJECT, " +
	"ONCEPLANE_TOKEN (a bearer token) and each vendor API's variables, with new credentials in every run. If the client " +
	"reads other names, set them as in --env 'API_URL={url}/api/v1' --env 'API_TOKEN={token}'. A $VARIABLE in the " +
	"command's own arguments needs sh -c '…' around it."

func noRequest() Problem {
	return Problem{
		Title:   "the command made no request",
		Message: "The command exited 0, but no request reached the emulator with this run's credentials.",
		Fix:     pointItHere,
	}
}

func noWrite(clean *Run) Problem {
	return Problem{
		Title: "the command made no write", Requests: lastFew(clean.Entries),
		Message: fmt.Sprintf("The command made %s, and none that changes anything. Only a write can be retried unsafely.",
			english.Plural(len(clean.Entries), "request", "")),
		Fix: "Check a command that creates, changes or deletes something.",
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
		Fix:     "Make it exit 0 in an empty sandbox first. `onceplane serve` and `onceplane env` give it one to try.",
	}
	if len(clean.Entries) == 0 {
		p.Message += " No request reached the emulator with this run's credentials."
		p.Fix = pointItHere
	}
	return p
}

func timedOut(run *Run) Problem {
	return Problem{
		Title: "the command timed out", Requests: lastFew(run.Entries),
		Message: fmt.Sprintf("The command had not ended after %s, and was stopped. It had made %s.",
			Round(run.Exit.Duration), english.Plural(len(run.Entries), "request", "")),
		Fix: "If it is only slow, raise --timeout. If it waits or retries for ever, give it a limit.",
	}
}

func incomplete(run *Run) Problem {
	return Problem{
		Title:   "the command made too many requests to judge",
		Message: "Some requests are missing: " + run.Missed + ".",
		Fix:     "Check a smaller part of the client's work at a time.",
	}
}

func neverFired(run *Run) Problem {
	return Problem{
		Title: "the fault never fired", Requests: lastFew(run.Entries),
		Message: fmt.Sprintf("This time the command exited %d without a %s that the fault could strike.", run.Exit.ExitCode, run.Operation),
		Fix: "Make the command do the same in every run. If it keeps state in files, keep them in $ONCEPLANE_RUN_DIR, " +
			"which starts empty each time.",
	}
}

func lastFew(entries []journal.Entry) []int64 {
	var last []int64
	for i := max(0, len(entries)-3); i < len(entries); i++ {
		last = append(last, entries[i].Seq)
	}
	return last
}
