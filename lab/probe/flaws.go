package probe

// This file words what is wrong with a server: what was seen, the usual cause, and the cure.

func flaw(title, cause, fix string) wording { return wording{Broken, title, cause, fix} }

// A warning fails only with --strict.
func warning(title, cause, fix string) wording { return wording{Held, title, cause, fix} }

var (
	ignoresKey = flaw("a repeated request ran again",
		"The route has no idempotency layer, or the layer reads another header, or it stores no response.",
		"Store each response under its key, and answer a repeat from the store.")
	runsUnseen = flaw("a repeated request ran again, although its response does not show it",
		"The route has no idempotency layer, or the layer sends the stored response and still calls the handler.",
		"Look the key up before the work. On a repeat, send the stored response and do nothing else.")
	replayFails = flaw("a repeated request got an error, and not the first response",
		"The server remembers the key but not the response, or the handler runs again and meets its own work.",
		"Store the status, the headers and the body under the key, and answer a repeat with them.")
	bothRan = flaw("racing requests with one key both ran",
		"The server looks the key up, does the work, and only then stores the key. A second request gets in between.",
		"Claim the key before the work, in one atomic step, such as an INSERT under a unique index. Let the other requests wait, or answer them 409.")
	losesKey = flaw("a key is forgotten after a race",
		"A request that loses the race releases the key on its way out, although the key is the winner's.",
		"Let only the request that has claimed a key release it.")
	raceFails = flaw("a racing request got a server error",
		"Two requests claim the key at once, and nothing handles the error of the one that loses, such as a unique violation.",
		"Take a lost claim to mean that the request is still running. Wait for its response, or answer 409.")
	runsOtherBody = flaw("a key ran again with another body",
		"The store is looked up by the key and the body together, so another body counts as a new request.",
		"Look up by the key alone. Keep a hash of the request beside it, and answer 422 when the hash differs.")
	staysBlocked = flaw("a key stays blocked after the client disconnects",
		"The key is marked as running, and the code that ends that mark is skipped or cancelled when the connection closes.",
		"Finish the work and store its response whether or not the client is still there. Give each claim a lease that runs out.")
	storesAbort = flaw("a disconnect leaves an error under the key",
		"The disconnect cancels the handler, and its error is stored as the response.",
		"Do not let a disconnect cancel the work. If the work was undone, release the key.")
	runsAfterHangUp = flaw("a request ran twice after the client disconnected",
		"The key is released, or the response is not stored, when the connection closes. The work goes on all the same.",
		"Store the response when the work is done, and not when it has been sent. Release a key only if nothing was done.")
	replaysOtherOperation = flaw("a key replays on another operation",
		"The store is looked up by the key alone, and nothing compares the method and the path.",
		"Keep the method and the path with the key. Answer 422 when they differ, or give each operation keys of its own.")
	replaysOtherUser = flaw("one user gets another's stored response",
		"All users share one space of keys, or the idempotency layer runs before authentication.",
		"Authenticate first, and look up by the account and the key together.")
	takesStaleTag = flaw("a change with a stale If-Match is accepted",
		"The handler does not read If-Match, or only checks that it is there.",
		"Compare If-Match with the current ETag, and answer 412 when they differ.")
	bothWon = flaw("racing changes with one ETag were both accepted",
		"The server compares the tag, and then writes in a second step. Another request gets in between.",
		"Compare and write in one step: under one lock, or with UPDATE … WHERE version = ?. Answer 412 when no row changes.")

	replaysOtherBody = warning("a key with another body gets the first response",
		"The server does not compare a repeat with the first request. Some APIs promise just that.",
		"Keep a hash of the request beside the key, and answer 422 when the hash differs.")
)

func ranAgain(first, second *answer) *finding {
	return ignoresKey.because("Request #%d returned %q. The same request with the same key, #%d, returned %q. So each retry makes a duplicate.",
		first.Seq, first.ReturnedID, second.Seq, second.ReturnedID).on(first, second)
}
