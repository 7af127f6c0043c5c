package run

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/verdict"
)

// upstreamFailure returns an error if the upstream, and no fault, made a request go wrong. Such a run says nothing
// of the client.
func upstreamFailure(x *Execution) error {
	for i := range x.Entries {
		if x.Entries[i].UpstreamFailure != "" {
			return errors.New(x.Entries[i].UpstreamFailure)
		}
	}
	if x.Exit.Killed {
		return nil
	}
	outwaited := func(e *journal.Entry) bool {
		return e.Operation.Inferred && e.Fault == "" && e.Delivery == journal.HungUp && !cancelledByFault(e, x.Entries)
	}
	// A client may also cancel a request that it no longer needs. Then it neither retries nor fails.
	faulted := slices.ContainsFunc(x.Entries, func(e journal.Entry) bool { return e.Fault != "" })
	failedForNoReason := x.Exit.ExitCode != 0 && !x.Exit.TimedOut && !faulted
	for _, attempts := range verdict.Group(x.Entries) {
		i := slices.IndexFunc(attempts, outwaited)
		retried := i < len(attempts)-1
		if i >= 0 && (failedForNoReason || retried) {
			return fmt.Errorf("the upstream is too slow for the command, which stopped waiting for %s although no fault held it",
				attempts[i].Operation.ID)
		}
	}
	return nil
}

// cancelledByFault reports whether the client left a request just as a fault ended another, as one does that
// stops all its work at the first error.
func cancelledByFault(left *journal.Entry, entries []journal.Entry) bool {
	const moment = 250 * time.Millisecond
	return slices.ContainsFunc(entries, func(e journal.Entry) bool {
		return e.Fault != "" && left.Ended.Real.Sub(e.Ended.Real).Abs() < moment
	})
}
