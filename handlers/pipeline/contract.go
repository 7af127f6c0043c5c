package pipeline

import (
	"errors"
	"net/http"
	"sync"

	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/lab/contract"
	"github.com/onceplane/onceplane/lab/journal"
)

// An Unsupported error refuses a request that is valid in the real API, and that the emulator cannot serve. It is
// no violation of the contract.
type Unsupported struct{ Err error }

func (u Unsupported) Error() string { return u.Err.Error() }
func (u Unsupported) Unwrap() error { return u.Err }

// noteInvalid notes a request that breaks the spec. One that is refused for the state that it finds does not.
func (c *Call) noteInvalid(status int) {
	e := &c.Entry
	_, unsupported := errors.AsType[Unsupported](c.invalid)
	if c.invalid != nil && !unsupported {
		e.Violate(journal.InvalidRequest, c.Hide(c.invalid.Error()))
	}
	switch {
	case c.Outcome == idempotency.KeyMissing:
		e.Violate(journal.InvalidRequest, c.Operation.KeyName+": is required.")
	case c.Outcome == idempotency.KeyInvalid, c.Outcome == idempotency.KeyFormat:
		e.Violate(journal.InvalidRequest, c.Operation.KeyName+": is malformed.")
	case status == http.StatusPreconditionRequired:
		e.Violate(journal.InvalidRequest, "If-Match: is required.")
	}
}

// Strays enters in the contract report the requests whose path belongs to no API. They are in no journal. The
// zero value is ready for [Shared].
type Strays struct {
	mu        sync.Mutex
	pipelines []*pipeline
}

func (s *Strays) add(p *pipeline) {
	if s != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.pipelines = append(s.pipelines, p)
	}
}

// maxStrayBody is how much of a stray's body is read, for its signature.
const maxStrayBody = 1 << 20

// Note counts the request in the sandbox whose credential it has, if it has any API's.
func (s *Strays) Note(r *http.Request) {
	if r.Header.Get("Authorization") == "" {
		return
	}
	s.mu.Lock()
	pipelines := s.pipelines
	s.mu.Unlock()
	raw, body, _ := ReadBody(r, maxStrayBody) // a bearer token still says whose it is
	for _, p := range pipelines {
		c := p.newCall(r)
		c.RawBody = raw
		c.Body = body
		if p.API.Authenticate(c) == nil {
			c.Entry.Operation = p.unrouted
			contract.NoRoute(&c.Entry, r.Method, r.URL.Path, "")
			p.Sandboxes.Of(c.Sandbox).Journal.Count(&c.Entry)
			return
		}
	}
}
