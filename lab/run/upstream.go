package run

import (
	"errors"
	"slices"
	"time"

	"github.com/onceplane/onceplane/lab/journal"
)

// This file finds what went wrong in a run through the upstream, and not through a fault.

// upstreamFailure returns an error if the upstream is down, silent, or speaks no HTTP. Nothing can then be judged.
// To drop a write is no such failure, if it answers a later request.
func upstreamFailure(x *Execution) error {
	answered := func(e journal.Entry) bool { return e.Reach == journal.ReachedHandler && (e.Fault == "" || e.Committed) }
	for i, e := range x.Entries {
		if e.UpstreamFailure != "" && (!e.UpstreamDropped || !slices.ContainsFunc(x.Entries[i+1:], answered)) {
			return errors.New(e.UpstreamFailure)
		}
	}
	return nil
}

// Disturbance returns a problem if the upstream dropped a write, or was too slow for the command. That may be why the
// command failed.
func (o *Observed) Disturbance() (_ Problem, found bool) {
	for i := range o.Entries {
		e := &o.Entries[i]
		switch {
		case e.UpstreamDropped:
			return Problem{
				Outcome:  Inconclusive,
				Title:    e.UpstreamFailure,
				Message:  "No fault caused that. It is not known whether the upstream did the work.",
				Fix:      "Find in the upstream's log why it closed the connection.",
				Requests: []int64{e.Seq},
			}, true
		case e.Operation.Proxied && e.Fault == "" && e.Delivery == journal.HungUp && !o.wasCancelled(e):
			return Problem{
				Outcome:  Inconclusive,
				Title:    "the upstream is too slow for the command",
				Message:  "The command stopped waiting for " + e.Operation.ID + ", although no fault held it.",
				Fix:      "Give the command a longer timeout. In the second clean run, a write also waits for --observe.",
				Requests: []int64{e.Seq},
			}, true
		}
	}
	return Problem{}, false
}

// wasCancelled reports whether the client left a request because it was killed, or just as a fault ended another, as
// one does that stops all its work at the first error.
func (o *Observed) wasCancelled(left *journal.Entry) bool {
	const moment = 250 * time.Millisecond
	return o.Exit.Killed || slices.ContainsFunc(o.Entries, func(e journal.Entry) bool {
		return e.Fault != "" && left.Ended.Real.Sub(e.Ended.Real).Abs() < moment
	})
}
