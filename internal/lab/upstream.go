package lab

import (
	"slices"
	"sync"

	"github.com/onceplane/onceplane/internal/lab/fault"
	"github.com/onceplane/onceplane/internal/lab/journal"
	"github.com/onceplane/onceplane/internal/refusal"
)

// An Upstream is a server of the user's that every sandbox reaches through a port of its own.
type Upstream struct {
	// Kinds are the faults that work on it.
	Kinds []fault.Row
	// Open is called once for a sandbox, unless it fails.
	Open func(*Sandbox) (*Port, error)
}

// A Port is a sandbox's way to the upstream.
type Port struct {
	// URL is the API's, for a client that reaches this server at baseURL.
	URL func(baseURL string) string
	// Reset forgets what the upstream has made.
	Reset func()
	Close func()
}

// SetUpstream must be called before the lab is in use.
func (l *Lab) SetUpstream(upstream Upstream) { l.upstream = &upstream }

// A portSlot has a sandbox's port from when it is first asked for. So a stored sandbox that nobody uses takes none.
type portSlot struct {
	mu     sync.Mutex
	port   *Port
	closed bool
}

// APIURL is where a client that reaches this server at baseURL finds the upstream's API, for this sandbox. It is
// empty if there is no upstream.
func (s *Sandbox) APIURL(baseURL string) (_ string, err error) {
	if s.lab.upstream == nil {
		return "", nil
	}
	slot := &s.slot
	slot.mu.Lock()
	defer slot.mu.Unlock()
	if slot.closed {
		return "", refusal.Unavailable.Errorf("The sandbox has been deleted, or the server is stopping.")
	}
	if slot.port == nil {
		if slot.port, err = s.lab.upstream.Open(s); err != nil {
			return "", err
		}
	}
	return slot.port.URL(baseURL), nil
}

func (p *portSlot) reset() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.port != nil {
		p.port.Reset()
	}
}

func (p *portSlot) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.port != nil {
		p.port.Close()
	}
	p.port, p.closed = nil, true
}

// Operations returns the upstream's that are in the sandbox's journal, and then those of every API.
func (s *Sandbox) Operations() []*journal.Operation {
	if s.lab.upstream == nil {
		return s.lab.Operations()
	}
	var called []*journal.Operation
	seen := map[string]bool{}
	for _, e := range s.Journal.Snapshot().Entries {
		if op := e.Operation; op.Inferred && !seen[op.ID] {
			called, seen[op.ID] = append(called, op), true
		}
	}
	return append(called, s.lab.Operations()...)
}

// mayBeUpstreams is true of any name that is not the emulator's, since an upstream's are known only once they are called.
func (l *Lab) mayBeUpstreams(operation string) bool {
	return l.upstream != nil && !slices.Contains(l.operationNames(), operation)
}

func (s *Sandbox) armOnUpstream(spec fault.Spec) (fault.Fault, error) {
	is := func(row fault.Row) bool { return row.Kind == spec.Kind }
	if slices.ContainsFunc(s.lab.Kinds(), is) && !slices.ContainsFunc(s.lab.upstream.Kinds, is) {
		return fault.Fault{}, refusal.Invalidf("kind", "%s needs the inside of a server, so it cannot hit an upstream", spec.Kind)
	}
	spec.UntilRetried = spec.Kind == fault.ErrorDuring
	armed, err := s.Faults.Arm(spec, s.lab.upstream.Kinds, nil)
	return armed, FaultError(err)
}
