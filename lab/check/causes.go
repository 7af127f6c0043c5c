package check

import (
	"fmt"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
)

// This file words the reasons for which a run is brittle.

// The causes of a failure in a scenario in which the server does nothing wrong.
var (
	doesNotWait = cause{
		title: "the command does not wait for operations to end",
		why:   "Nothing failed in this run. Operations only took a second, as they do on a real cloud.",
		fix: "A 202 means accepted, not done. Poll the operation until it has ended before you use, change or count on its " +
			"resource, and allow it more than a moment.",
	}
	doesNotReadOn = cause{
		title: "the command does not read a list to its end",
		why:   "Nothing failed in this run. Every page only held one item, as a server may choose, and pointed to the next page.",
		fix: "Ask for the next page for as long as the response points to one, as with next_cursor. A page that is shorter than " +
			"the limit need not be the last.",
	}
	decodesStrictly = cause{
		title: "the command fails on a field that it does not know",
		why:   "Nothing failed in this run. The objects in each response only had one more field, as they will when the API grows.",
		fix: "Ignore unknown fields when you decode a response. Turn off strict decoding, such as Go's DisallowUnknownFields, " +
			"Jackson's FAIL_ON_UNKNOWN_PROPERTIES or Pydantic's extra=\"forbid\".",
	}
	trustsStaleRead = cause{
		title: "the command treats an early 404 as a missing resource",
		why:   "The first read of a resource that the command had just made got 404, as on an eventually consistent API.",
		fix:   "For a short time after a create, treat a 404 for the new resource as \"not yet\", and read it again.",
	}
)

func failedWithoutFault(trial *Trial, faulted []*journal.Entry) *run.Problem {
	c := trial.scenario.harmless
	p := &run.Problem{
		Outcome: Brittle, Title: c.title, Fix: c.fix, Requests: seqs(faulted),
		Message: fmt.Sprintf("%s The command exited %d, where the clean run exits 0.", c.why, trial.Exit.ExitCode),
	}
	if trial.Operation == run.EveryOperation {
		p.Requests = run.LastFew(trial.LeadingToExit())
	}
	return p
}

func diedOnRead(trial *Trial, faulted []*journal.Entry) *run.Problem {
	return &run.Problem{
		Outcome: Brittle, Title: "the command retries writes, but not reads", Requests: seqs(faulted),
		Message: fmt.Sprintf("Request #%d, a read, got 503, and the command exited %d. It recovers from the same 503 on every "+
			"write. A read is always safe to send again.", faulted[0].Seq, trial.Exit.ExitCode),
		Fix: "Send reads through the same retry loop as writes, and polls too. A poll that fails says nothing of the operation.",
	}
}

func failedAfterOwnDelete(trial *Trial, deleted, refused *journal.Entry) *run.Problem {
	return &run.Problem{
		Outcome: Brittle, Title: "the command reports failure for a delete that it did", Requests: []int64{deleted.Seq, refused.Seq},
		Message: fmt.Sprintf("Request #%d deleted the resource, but the client never got that response. Its retry, #%d, got 404 because "+
			"of that, and the command exited %d.", deleted.Seq, refused.Seq, trial.Exit.ExitCode),
		Fix: "Treat a 404 for the retry of a delete as success: the resource is gone, which is what was wanted.",
	}
}

func failedOnAnotherForm(trial *Trial, faulted []*journal.Entry) *run.Problem {
	p := &run.Problem{
		Outcome: Brittle, Requests: seqs(faulted), Title: "the command retries, but not after a proxy's error page in HTML",
		Fix: "Retry 502, 503 and 504 as you do the API's own 5xx. Decide that from the status alone, before you parse the body: " +
			"a proxy's page is not in the API's format.",
		Message: fmt.Sprintf("The command exited %d after request #%d went wrong. It recovers under %s, which is the same "+
			"failure in another form.", trial.Exit.ExitCode, faulted[0].Seq, trial.scenario.like),
	}
	switch fault.Kind(faulted[0].Fault) {
	case fault.Hang:
		p.Title = "the command retries, but not after a timeout"
		p.Fix = "Treat a timeout as you do a lost connection, and retry. Give each attempt a time limit of its own, " +
			"so that one slow attempt leaves time for the next."
	case fault.ThrottleDate:
		p.Title = "the command retries, but not when Retry-After is a date"
		p.Fix = "Retry-After is either a number of seconds or an HTTP date. Read both forms, and back off as usual if it is neither."
	default:
	}
	return p
}
