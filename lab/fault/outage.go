package fault

import (
	"cmp"
	"slices"
	"time"

	"github.com/onceplane/onceplane/lab/journal"
)

// A Request is equal for the attempts at one request, as far as that shows when they arrive.
type Request struct{ operation, key, path, content string }

// RequestOf goes by the key. An attempt that has none is known by what it asks for.
func RequestOf(e *journal.Entry) Request {
	if e.HasKey() {
		return Request{operation: e.Operation.ID, key: e.Key}
	}
	return Request{operation: e.Operation.ID, path: e.Path, content: cmp.Or(e.Fingerprint, e.Query)}
}

// An outage is a time in which every attempt at one request fails.
type outage struct {
	request  Request
	until    time.Time
	attempts int
}

func (f *armed) beginOutage(request Request) {
	f.outages = f.outages[max(0, len(f.outages)-MaxHeld+1):] // the oldest makes room
	f.outages = append(f.outages, &outage{request: request, until: time.Now().Add(*f.Delay), attempts: 1})
}

// continuesOutage counts the request as an attempt, if it is one.
func (f *armed) continuesOutage(e *journal.Entry) bool {
	f.outages = slices.DeleteFunc(f.outages, func(o *outage) bool {
		return o.attempts >= MaxOutageAttempts || time.Now().After(o.until)
	})
	for _, o := range f.outages {
		if o.request == RequestOf(e) {
			o.attempts++
			return true
		}
	}
	return false
}
