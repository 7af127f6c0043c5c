package probe

import (
	"al.essio.dev/pkg/shellescape"

	"github.com/onceplane/onceplane/lab/run"
)

// This file words the reasons for which an experiment is inconclusive.

func unsure(title, fix string) wording {
	return wording{outcome: run.Inconclusive, title: title, fix: fix}
}

const sameEveryRun = "Make the command work in every run: use new names, or empty the server with --setup."

var (
	hiddenByFlaw = unsure("another flaw hides what the experiment looks for",
		"Fix that flaw, and probe again.")
	noSecondWrite = unsure("there is no second write to try the key on",
		"Let the command make two different writes, each with a key.")
	oneUser = unsure("there is no other user",
		"Give a second user's credential, as in --other-user 'Authorization: Bearer TOKEN'.")
	sameUser = unsure("--other-user does not change the user",
		"Name the header in which the command sends its credential, with another user's value.")
	strangeUser = unsure("the other user was turned away",
		"Give --other-user a valid credential, of a user who may make the same request.")
	tagStands = unsure("the tag did not move",
		"Send the new ETag in the response to each write, and to a GET of the resource.")
	nothingToChange = unsure("the request has no value to change",
		"Let the command send a body with a name, a number or a text in it.")
	valueRefused = unsure("the server refused the changed value",
		"Let the request have a value that may be anything, such as a name or a description.")
	namesNothing = unsure("the responses do not show how often the write ran",
		"Let the response say what was made, with an id in its body or a Location header. "+
			"Or probe again with one of the lines below.")
	secondRunUnseen = unsure("a second run could not have been seen",
		"Let a GET of the same path list what the write makes, or probe again with the line below.")
	onlyAcknowledged = unsure("nothing shows what the receiver does with an event",
		"Start the receiver as a service with the APIs that it calls, or probe again with --observe.")
	lessWork = unsure("less work was seen than one request does",
		"If the work is only late, raise --settle. "+sameEveryRun)
	lostMore = unsure("the restarted service refused the request",
		"Keep the service's sessions and data across a restart, as in a file in $ONCEPLANE_RUN_DIR.")
	makesOthers = unsure("each changed copy may have made another resource",
		"Probe If-None-Match with a PUT, whose path names the resource.")
	tooAlike = unsure("a replay and a new response look the same",
		"Let each response have the id of what was made.")
	pointsToFirst = unsure("a repeat is pointed to the first result, and not given it",
		"Make sure that your clients take this response for a success.")
	needsNone = unsure("the server may not use the key on this write",
		"A PUT, a DELETE or a write with If-Match is safe to repeat without one.")
	tooSlow = unsure("the work outlasts the probe's patience",
		"Raise --patience.")
	serverUnwell = unsure("the server failed, or limited the rate",
		"Look for the cause in the server's log. Turn its rate limit off for the probe.")
	notRepeatable = unsure("the request cannot be sent twice, or changed",
		"Probe a server on which signatures and one-time tokens are turned off.")
	notAccepted = unsure("the server refused the command's own request", sameEveryRun)
	notReplayed = unsure("the server gave no replay to compare with",
		"If the experiment replay holds, see whether a request that loses a race overwrites the stored response.")
	fixedKey = unsure("the command uses the same key in every run",
		"Let it make a new key each time, or empty the server with --setup.")
	neverCame = unsure("the command did not make the write again", sameEveryRun)
	timedOut  = unsure("the command timed out",
		"If it is only slow, raise --timeout.")
	tooLarge = unsure("the body is too large to repeat",
		"Probe the operation with a smaller body.")
	tooMany = unsure("the command made too many requests to judge",
		"Probe a smaller part of the API at a time.")
)

func refused(a *answer) *finding {
	if a.failed() || a.throttled() {
		return unwell(a).on(a)
	}
	return notAccepted.because("The clean run's write was accepted. This time request #%d got %s.", a.Seq, a).on(a)
}

var observeOffer = run.Offer{
	Flags: "--observe 'COMMAND'",
	If:    "a command can print a count or a list that the write changes",
}

func idempotentOffer(w *write) run.Offer {
	return run.Offer{
		Flags: "--idempotent " + shellescape.Quote(run.EscapeCommas(w.Operation.ID)),
		If:    "a repeat does no harm",
	}
}

// uncounted is for two successes of which nothing shows whether they ran once or twice.
func (t *trial) uncounted(c count, a, b *answer) *finding {
	id := run.Offer{Flags: "--id body:PATH", If: "the response names what was made, at that dotted path"}
	if c.Hint != "" {
		id = run.Offer{
			Flags: "--id " + shellescape.Quote(run.EscapeCommas(c.Hint)),
			If:    "the response names there what was made",
		}
	}
	return namesNothing.because("Requests #%d and #%d had one key.", a.Seq, b.Seq).on(a, b).shownBy(c).
		offering(observeOffer, id, idempotentOffer(t.subject))
}

func indistinct(first, borrowed *answer) *finding {
	return tooAlike.because("Request #%d got the same response as #%d. It might have got that if it had run, too.",
		borrowed.Seq, first.Seq).on(first, borrowed)
}

func keyNotNeeded(first, second *answer) *finding {
	return needsNone.because("Request #%d got %s, and #%d, with the same key, got %s.",
		first.Seq, first, second.Seq, second).on(first, second)
}

func unwell(a *answer) *finding {
	return serverUnwell.because("Request #%d got %s, and nothing shows that its key or its tag was the reason.", a.Seq, a)
}

func stoppedBySignature(a *answer) *finding {
	return notRepeatable.because("Request #%d got %s. A signature or a one-time token may have stopped it before its "+
		"key or its tag was read.", a.Seq, a)
}

func changeRefused(a *answer, c change) *finding {
	return valueRefused.because("Request #%d, with %s, got %s. The new value itself may be the reason.", a.Seq, c, a)
}
