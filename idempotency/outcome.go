package idempotency

import (
	"cmp"
	"net/http"
)

// An Outcome is what the layer did with a request.
type Outcome string

// Outcomes in which the client gets the handler's response.
const (
	Executed    Outcome = "executed"    // the handler ran under a key
	Unprotected Outcome = "unprotected" // the handler ran, and there was no key
	Replayed    Outcome = "replayed"    // the stored response was sent
)

// Outcomes in which [Dialect.Refuse] answers. The handler has not run, unless a comment says so.
const (
	InFlight    Outcome = "in_flight"   // another attempt has the key, or took it over while this one ran
	Mismatch    Outcome = "mismatch"    // the key belongs to a different request
	Expired     Outcome = "expired"     // the key is past its life
	KeyMissing  Outcome = "key_missing" // the route requires a key
	KeyInvalid  Outcome = "key_invalid" // the key is malformed
	KeyFormat   Outcome = "key_format"  // the key fails Dialect.Format
	BadBody     Outcome = "bad_body"    // the body could not be read or decompressed
	TooLarge    Outcome = "too_large"   // the body is over Config.MaxBody
	Unavailable Outcome = "unavailable" // the store failed first
	Unknown     Outcome = "unknown"     // the work began, and may or may not have taken effect
)

// A Refusal is why the layer answered in place of the handler.
type Refusal struct {
	Outcome Outcome
	// Err is the cause, where there is one. For [Unavailable] and [Unknown] it comes from the store or
	// a [Prelude] and is not meant for the client; for the others it is.
	Err error

	dialect *Dialect // set by the layer, for the wording
}

// Error says what happened and what the client should do, in words that are safe to send to it.
func (r *Refusal) Error() string {
	switch r.Outcome {
	case InFlight:
		return "A request with this idempotency key is still in progress. Wait, then send the same request with the same key."
	case Mismatch:
		return "This idempotency key was used for a different request. Send the first request unchanged, or use a new key for a new request."
	case Expired:
		return "This idempotency key has expired. Check whether the first request took effect, and use a new key if it did not."
	case KeyMissing:
		return "This operation needs the " + r.keyName() + " header. Make one unique value for the request, such as a UUID, and send it with every retry."
	case Unavailable:
		return "The request was not run because storage is unavailable. Retry it with the same idempotency key."
	case Unknown:
		return "The request may or may not have taken effect. Retry it with the same idempotency key."
	}
	if r.Err == nil {
		return string(r.Outcome)
	}
	return r.Err.Error()
}

func (r *Refusal) keyName() string {
	if r.dialect == nil {
		return keyHeader
	}
	return cmp.Or(r.dialect.KeyName, keyHeader)
}

// status is the usual status of a refusal, for a dialect that has no rule of its own for it.
func (r *Refusal) status() int {
	switch r.Outcome {
	case InFlight:
		return http.StatusConflict
	case TooLarge:
		return http.StatusRequestEntityTooLarge
	case Unavailable, Unknown:
		return http.StatusServiceUnavailable
	}
	return http.StatusBadRequest
}

// Unwrap returns the cause.
func (r *Refusal) Unwrap() error { return r.Err }

// An Ending is what becomes of a key when an attempt finishes.
type Ending string

// The three ways in which an attempt ends.
const (
	Complete Ending = "complete" // store the response for replay
	Release  Ending = "release"  // free the key, so that a retry runs
	Hold     Ending = "hold"     // the outcome is unknown: block the key for Dialect.OwnerDied
)
