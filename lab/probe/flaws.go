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
		"The route has no idempotency layer, or some work, such as a charge or a mail, is done before the key is "+
			"claimed or after the stored response is found.",
		"Claim the key before all the work. On a repeat, send the stored response and do nothing else.")
	replayFails = flaw("a repeated request got an error, and not the first response",
		"The server remembers the key but not the response, or the handler runs again and meets its own work.",
		"Store the status, the headers and the body under the key, and answer a repeat with them.")
	bothRan = flaw("racing requests with one key both ran",
		"The server looks the key up, does the work, and only then stores the key. A second request gets in between.",
		"Claim the key before the work, in one atomic step, such as an INSERT under a unique index. Let the other "+
			"requests wait, or answer them 409.")
	losesKey = flaw("a key is forgotten after a race",
		"A request that loses the race releases the key on its way out, although the key is the winner's.",
		"Let only the request that has claimed a key release it.")
	raceFails = flaw("a racing request got a server error",
		"Two requests claim the key at once, and nothing handles the error of the one that loses, "+
			"such as a unique violation.",
		"Take a lost claim to mean that the request is still running. Wait for its response, or answer 409.")
	runsOtherBody = flaw("a key ran again with another body",
		"The store is looked up by the key and the body together, so another body counts as a new request.",
		"Look up by the key alone. Keep a hash of the request beside it, and answer 422 when the hash differs.")
	staysBlocked = flaw("a key stays blocked after the client disconnects",
		"The key is marked as running, and the code that ends that mark is skipped or cancelled when the connection closes.",
		"Finish the work and store its response whether or not the client is still there. "+
			"Give each claim a lease that runs out.")
	storesAbort = flaw("a disconnect leaves an error under the key",
		"The disconnect cancels the handler, and its error is stored as the response.",
		"Do not let a disconnect cancel the work. If the work was undone, release the key.")
	runsAfterHangUp = flaw("a request ran twice after the client disconnected",
		"The key is released, or the response is not stored, when the connection closes. The work goes on all the same.",
		"Store the response when the work is done, and not when it has been sent. Release a key only if nothing was done.")
	skipsWork = flaw("a retry succeeded, and the work was never done",
		"The key, or the event's id, is marked as done before the work, and stays so when the work fails or is cancelled.",
		"Mark it as done in the transaction that does the work, or take the mark back when the work fails.")
	replaysOtherOperation = flaw("a key replays on another operation",
		"The store is looked up by the key alone, and nothing compares the method and the path.",
		"Keep the method and the path with the key. Answer 422 when they differ, or give each operation keys of its own.")
	replaysOtherUser = flaw("one user gets another's stored response",
		"All users share one space of keys, or the idempotency layer runs before authentication.",
		"Authenticate first, and look up by the account and the key together.")
	sharesOutgoingKey = flaw("two users' requests share a key at another API",
		"The service passes its caller's key on as it came, and the other API sees only one account.",
		"Make the outgoing key from the account and the request's key together.")

	forgetsOnRestart = flaw("a request ran again after the service was restarted",
		"The keys, or the ids of events, are kept only in memory.",
		"Keep them in the database, and commit each together with its work.")
	callsAgain = flaw("a retry after a failure made an outgoing write again",
		"The retry runs the handler again, and the outgoing write has no key, or a new one each time.",
		"Give each outgoing write a key that is made from the account and the request's key. If its API takes none, "+
			"commit a note before the call, and let a retry skip the call unless it is known to have failed.")
	worksAgain = flaw("a retry after a failure did part of the work again",
		"The handler commits some work, fails on an outgoing write, and starts from the top when it is retried.",
		"Make the outgoing writes first, and then commit the work and the key together. Or let a retry find the "+
			"earlier work by its key.")
	blockedByFailure = flaw("a key stays blocked after an outgoing write failed",
		"The key is marked as running, and the handler's error skips the code that ends that mark.",
		"Release the key when the handler fails. Give the outgoing writes keys, so that the retry is safe.")

	handlesAgain = flaw("an event was handled again",
		"The receiver does not remember the ids of the events that it has handled, "+
			"or some of its work comes before it looks.",
		"Insert the event's id under a unique index, in the transaction that does the work. If the id is there "+
			"already, only acknowledge.")
	forgetsEvent = flaw("an old event was handled again",
		"The receiver remembers only the latest event, or compares an event with the current state and not with the "+
			"ids that it has handled.",
		"Keep the id of every event for as long as its sender may deliver it again, and only acknowledge one that is known.")
	bothHandled = flaw("racing deliveries of one event were both handled",
		"The receiver looks the id up, does the work, and only then stores the id. A second delivery gets in between.",
		"Insert the event's id under a unique index before the work, in the same transaction. If the id is there "+
			"already, only acknowledge.")
	dependsOnOrder = flaw("the state depends on the order in which events come",
		"The receiver lets an older event overwrite a newer one, or acknowledges and drops an event whose "+
			"predecessor is missing.",
		"Apply an event only if its version or time is newer than the stored one. Refuse one that cannot be applied "+
			"yet, so that it comes again.")

	takesStaleTag = flaw("a change with a stale If-Match is accepted",
		"The handler does not read If-Match, or only checks that it is there.",
		"Compare If-Match with the current ETag, and answer 412 when they differ.")
	bothWon = flaw("racing changes with one ETag were both accepted",
		"The server compares the tag, and then writes in a second step. Another request gets in between.",
		"Compare and write in one step: under one lock, or with UPDATE … WHERE version = ?. Answer 412 when no row changes.")
	tagStaysPut = flaw("the content changed under the same strong ETag",
		"The tag is made from something coarser than the content, such as a time in whole seconds and a size.",
		"Make the tag from a version that rises with every write, or from a hash of the content.")
	bothCreated = flaw("racing creates with If-None-Match: * were both accepted",
		"The server sees that the resource is missing, and then writes in a second step. Another request gets in between.",
		"Check and create in one step: under one lock, with an INSERT under a unique index, or with O_EXCL. Answer "+
			"412 when that fails.")
	ignoresNoneMatch = flaw("a create with If-None-Match: * replaced a resource",
		"The handler does not read If-None-Match.",
		"Answer 412 when the request has If-None-Match: * and the resource exists.")

	storesFailure = warning("a passing failure is stored under the key",
		"Every response is stored, so a retry gets the error although the other API is well again. "+
			"Some APIs promise just that.",
		"Release the key after a 5xx. Give the outgoing writes keys, so that the retry is safe.")
	blockedForNow = warning("a key is still blocked, so no retry ran",
		"The claim on the key has a lease that outlasts the probe's patience, or has no end.",
		"Make sure that the lease runs out. Shorten it for the probe, or raise --patience, to see what the retry then does.")
	repeatRefused = warning("a repeat is refused, and not given the first response",
		"The server does not use the key on this write. The repeat does no harm, "+
			"but its sender cannot tell that the work is done.",
		"Look the key up before the precondition and the resource, and answer a repeat with the stored response.")
	refusesDuplicate = warning("a duplicate event is refused, and not acknowledged",
		"The receiver takes a known id for an error. The sender then delivers the event again and again.",
		"Answer 2xx to an event that has been handled already.")
	replaysOtherBody = warning("a key with another body gets the first response",
		"The server does not compare a repeat with the first request. Some APIs promise just that.",
		"Keep a hash of the request beside the key, and answer 422 when the hash differs.")
)
