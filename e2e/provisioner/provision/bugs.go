package main

import (
	"fmt"
	"slices"
)

// A bug is a mistake that can be planted in the provisioner. The tests say which public report each comes from.
// To read the correct provisioner, skip every branch that names one.
type bug string

const (
	// Retries.
	keyPerAttempt    bug = "key-per-attempt"
	keyLeftOut       bug = "key-left-out"
	bodyNotRewound   bug = "body-not-rewound"
	retryAfterAsMS   bug = "retry-after-as-ms"
	errorMustBeJSON  bug = "error-must-be-json"
	cutBodyIsFinal   bug = "cut-body-is-final"
	inFlightIsFinal  bug = "in-flight-is-final"
	retryLosesResult bug = "retry-loses-result"
	sendRetried      bug = "send-retried"
	etagCached       bug = "etag-cached"

	// Polling and paging.
	failureUnread    bug = "failure-unread"
	pollNotRetried   bug = "poll-not-retried"
	volumeNotAwaited bug = "volume-not-awaited"
	firstPageOnly    bug = "first-page-only"
	emptyPageIsLast  bug = "empty-page-is-last"
	lastPageUnread   bug = "last-page-unread"

	// State and cleaning up.
	savedAtEnd         bug = "saved-at-end"
	savedAfterWait     bug = "saved-after-wait"
	failureSavedAsDone bug = "failure-saved-as-done"
	readErrorIsGone    bug = "read-error-is-gone"
	deleteErrorIgnored bug = "delete-error-ignored"
	goneIsFailure      bug = "gone-is-failure"
)

func (b *bug) String() string { return string(*b) }

// Set refuses a misspelt name, which would run the correct provisioner.
func (b *bug) Set(name string) error {
	all := []bug{
		keyPerAttempt, keyLeftOut, bodyNotRewound, retryAfterAsMS, errorMustBeJSON, cutBodyIsFinal, inFlightIsFinal,
		retryLosesResult, sendRetried, etagCached, failureUnread, pollNotRetried, volumeNotAwaited, firstPageOnly,
		emptyPageIsLast, lastPageUnread, savedAtEnd, savedAfterWait, failureSavedAsDone, readErrorIsGone,
		deleteErrorIgnored, goneIsFailure,
	}
	if !slices.Contains(all, bug(name)) {
		return fmt.Errorf("choose one of %s", all)
	}
	*b = bug(name)
	return nil
}
