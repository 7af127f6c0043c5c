package idempotency

import (
	"errors"
	"net/http"
	"slices"
	"time"
)

// A Dialect is one API's rules for keys. Start from a preset such as [Platform] and change the fields
// that a route needs.
type Dialect struct {
	// Name labels the dialect in logs and reports. The state machine never reads it.
	Name string

	// Methods are the methods that take a key. Other requests pass through untouched. Nil means all.
	Methods []string
	// Key finds a request's key. The zero Key means that there is none. An error refuses the request:
	// as it stands if it is a [*Refusal], otherwise as [KeyInvalid].
	Key func(r *http.Request, body []byte) (Key, error)
	// KeyName is what Key reads, usually a header. Change the two together, so that refusals name the right one.
	KeyName string
	// Required refuses a request without a key, which would otherwise run unprotected.
	Required bool
	// Format, if set, is a route's further demand on a key, such as [CheckUUID]. An error is a [KeyFormat] refusal.
	// It has the first word on a value that [HeaderKey] refuses, so it may be given an empty or a long one.
	Format func(key string) error
	// Narrow, if set, divides [Config.Scope] further, by path for example.
	Narrow func(r *http.Request) string
	// Fingerprint digests what must be equal for a request to count as a repeat. If it is nil,
	// requests are not compared and any request under a key gets the first response.
	Fingerprint func(r *http.Request, body []byte) string
	// FormerFingerprint, if set, is what Fingerprint was in an earlier release of the server. A request also
	// counts as a repeat if this matches its key's record, so that the keys stored before the change still replay.
	FormerFingerprint func(r *http.Request, body []byte) string

	// Ending says what becomes of the key after this response, unless the handler called [End].
	Ending func(answer *Response) Ending
	// ReplayHeaders are stored and replayed, besides Content-Type and Content-Encoding. Cookies and
	// headers that describe the connection never are.
	ReplayHeaders []string
	// Annotate, if set, may change every response just before it is sent. The stored one is unaffected.
	Annotate func(r *http.Request, answer *Response, outcome Outcome)
	// Refuse writes the response to a request that the layer turns away.
	Refuse func(w http.ResponseWriter, r *http.Request, why *Refusal)

	// OwnerDied is how long a key stays blocked after an attempt whose outcome is unknown.
	OwnerDied time.Duration
	// Keep is how long a key lives, from its first request or from [Key.FirstSent].
	Keep time.Duration
	// AfterExpiry is what a request gets once its key has lived for Keep.
	AfterExpiry AfterExpiry
	// Forget is the age at which an expired key counts as never seen. Anything below Keep means Keep.
	Forget time.Duration
}

// A Key is what a client sends to name one request across its retries.
type Key struct {
	Value string
	// FirstSent is set by dialects in which the client dates its first attempt. A key is refused as
	// [Expired] if that date is more than [Dialect.Keep] away, in either direction, on both
	// [Config.Now] and the real clock.
	FirstSent time.Time
}

// AfterExpiry is what a request gets when its key is past [Dialect.Keep] but not yet forgotten.
type AfterExpiry string

// The choices for [Dialect.AfterExpiry].
const (
	RunAsNew      AfterExpiry = "new"
	ReplayAnyway  AfterExpiry = "replay"
	RejectExpired AfterExpiry = "reject"
)

// Identify gives a request's key and the part of its scope that the dialect adds, as the layer would
// find them, for code that logs or judges requests. The body is the decompressed one. The refusal is nil
// unless the key is missing or malformed.
func (d Dialect) Identify(r *http.Request, body []byte) (key Key, narrow string, refusal *Refusal) {
	if !d.covers(r.Method) {
		return Key{}, "", nil
	}
	key, err := d.Key(r, body)
	if bad, ok := errors.AsType[*badKey](err); ok && d.Format != nil {
		if err := d.Format(bad.value); err != nil {
			return key, "", &Refusal{Outcome: KeyFormat, Err: err}
		}
	}
	switch {
	case errors.As(err, &refusal):
		return key, "", refusal
	case err != nil:
		return key, "", &Refusal{Outcome: KeyInvalid, Err: err}
	case key.Value == "" && d.Required:
		return key, "", &Refusal{Outcome: KeyMissing}
	case key.Value == "":
		return key, "", nil
	}
	if d.Format != nil {
		if err := d.Format(key.Value); err != nil {
			return key, "", &Refusal{Outcome: KeyFormat, Err: err}
		}
	}
	if d.Narrow != nil {
		narrow = d.Narrow(r)
	}
	return key, narrow, nil
}

func (d Dialect) covers(method string) bool {
	return d.Methods == nil || slices.Contains(d.Methods, method)
}

func (d Dialect) validate() error {
	switch {
	case d.Key == nil || d.Ending == nil || d.Refuse == nil:
		return errors.New("the dialect needs Key, Ending and Refuse: start from a preset such as Platform()")
	case d.Keep <= 0 || d.OwnerDied <= 0:
		return errors.New("the dialect's Keep and OwnerDied must be positive")
	case !slices.Contains([]AfterExpiry{RunAsNew, ReplayAnyway, RejectExpired}, d.AfterExpiry):
		return errors.New(`the dialect's AfterExpiry must be "new", "replay" or "reject"`)
	}
	return nil
}
