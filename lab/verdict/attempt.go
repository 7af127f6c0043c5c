package verdict

import (
	"cmp"
	"net/http"
	"time"

	"github.com/onceplane/onceplane/lab/journal"
)

// hangUpLag is how late the server may learn that a client has left. The client's
// retry, on another connection, can overtake that news.
const hangUpLag = 50 * time.Millisecond

// attempt is a journal entry with its place in the history.
type attempt struct {
	*journal.Entry
	request *request
	use     *keyUse // nil without a key that counts

	// changedFrom is the attempt in doubt whose key this one keeps, with a value of its body changed.
	changedFrom *attempt

	prev    *attempt // the attempt that this one retries
	retried bool     // a later attempt retries this one
	// priorDoubt is the earlier attempt whose outcome the client did not know when this one started.
	priorDoubt *attempt
	// doubt is the attempt whose outcome the client does not know after this one's response.
	doubt *attempt
}

// identity is equal for requests that one sender makes for the same work.
type identity struct{ api, principal, operation, path, fingerprint string }

func (a *attempt) identity() identity {
	return identity{a.Operation.API, a.Principal, a.Operation.ID, a.Path, cmp.Or(a.Fingerprint, a.Query)}
}

// keyID is a key within its dialect and scope.
type keyID struct{ dialect, name, scope, key string }

func (a *attempt) keyID() keyID { return keyID{a.Operation.KeySpace(), a.keyName(), a.KeyScope, a.Key} }

// keyIDs are the keys of an attempt that has any. A repeat of one of them is enough.
func (a *attempt) keyIDs() []keyID {
	if a.SecondKey == "" {
		return []keyID{a.keyID()}
	}
	return []keyID{a.keyID(), {a.Operation.KeySpace(), a.SecondKeyName, a.Principal, a.SecondKey}}
}

func (a *attempt) keyName() string { return cmp.Or(a.KeyName, a.Operation.KeyName) }

// keyUse is the attempts at one request under one key.
type keyUse struct {
	attempts []*attempt
	success  *attempt // the first whose success reached the client
	ran      *attempt // the first that took effect
}

// unknown reports whether the client cannot tell from the response if the work was done.
func (a *attempt) unknown() bool {
	return !a.Ended.IsZero() &&
		(a.Delivery != journal.Delivered || a.SentStatus >= 500 || a.Failed || a.Outcome == journal.InFlight)
}

// told reports whether the client received a whole response with this status.
func (a *attempt) told(status int) bool {
	return a.Delivery == journal.Delivered && a.SentStatus == status
}

// refused reports whether the client was told that nothing was done.
func (a *attempt) refused() bool {
	return a.Delivery == journal.Delivered && a.SentStatus >= 400 && !a.unknown()
}

// redirected reports whether the server did nothing but send the client elsewhere.
func (a *attempt) redirected() bool { return a.Outcome == journal.Rejected && a.Status/100 == 3 }

// invitesRetry reports whether sending the same request again could end better.
func (a *attempt) invitesRetry() bool {
	return a.unknown() || a.told(http.StatusTooManyRequests) || a.refused() && a.Retryable
}

// after reports whether a started once earlier had ended for the client.
func (a *attempt) after(earlier *attempt) bool {
	ended := earlier.Ended.Real
	if earlier.Delivery == journal.HungUp {
		ended = ended.Add(-hangUpLag)
	}
	return !earlier.Ended.IsZero() && a.Seq > earlier.Seq && !a.Started.Real.Before(ended)
}

// overlaps reports whether a started well after earlier had, which never got its response. A client may give up on an
// attempt, retry, and close the first connection only later.
func (a *attempt) overlaps(earlier *attempt) bool {
	return earlier.Delivery == journal.HungUp && a.Started.Real.Sub(earlier.Started.Real) >= hangUpLag
}

// sameKey reports whether both attempts are the same request under the same key.
func (a *attempt) sameKey(b *attempt) bool { return a.use != nil && a.use == b.use }

// followsSuccess reports whether the client had a success under the attempt's key before it started.
func (a *attempt) followsSuccess() bool {
	return a.use != nil && a.use.success != nil && a.after(a.use.success)
}

// abandoned reports whether the attempt failed and is the last under its key.
func (a *attempt) abandoned() bool {
	if a.Ended.IsZero() || a.Succeeded() {
		return false
	}
	return a.use == nil || a.use.success == nil && a.use.attempts[len(a.use.attempts)-1] == a
}
