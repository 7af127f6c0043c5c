package sandbox

import (
	"context"
	"slices"
	"sync"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/proxy"
	"github.com/onceplane/onceplane/lab/userapi"
)

// SetUserAPI gives the manager an upstream, or the mock of a spec. Every sandbox reaches it through a port of its own,
// for which open is called once, unless it fails. SetUserAPI must be called before the manager is in use.
func (m *Manager) SetUserAPI(api *userapi.API, open func(*Sandbox) (*userapi.Port, error)) {
	m.userAPI = api
	m.openPort = open
	if api.IsUpstream() {
		m.operations = slices.Concat(api.Upstream.Operations, m.operations) // first, should one have a name of ours
	}
}

func (m *Manager) hasUpstream() bool { return m.userAPI.IsUpstream() }

// A portSlot has a sandbox's port from when it is first asked for. So a stored sandbox that nobody uses takes none.
type portSlot struct {
	mu     sync.Mutex
	port   *userapi.Port
	closed bool
}

// Port opens the sandbox's port, if it is not open yet. It returns nil if there is no API of the user's.
func (s *Sandbox) Port() (_ *userapi.Port, err error) {
	if s.manager.userAPI == nil {
		return nil, nil
	}
	slot := &s.slot
	slot.mu.Lock()
	defer slot.mu.Unlock()
	if slot.closed {
		return nil, refusal.Unavailable.Errorf("The sandbox has been deleted, or the server is stopping.")
	}
	if slot.port == nil {
		slot.port, err = s.manager.openPort(s)
	}
	return slot.port, err
}

// APIURL is where a client that reaches this server at baseURL finds the user's API, for this sandbox. It is
// empty if there is none.
func (s *Sandbox) APIURL(baseURL string) (string, error) {
	port, err := s.Port()
	if port == nil {
		return "", err
	}
	return port.URL(baseURL), nil
}

func (p *portSlot) secrets() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.port == nil {
		return nil
	}
	return p.port.Secrets()
}

func (p *portSlot) reset() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.port != nil {
		p.port.Reset()
	}
}

func (p *portSlot) drain(ctx context.Context) error {
	p.mu.Lock()
	port := p.port
	p.mu.Unlock()
	if port == nil {
		return nil
	}
	return port.Drain(ctx)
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
	if !s.manager.hasUpstream() {
		return s.manager.Operations()
	}
	var called []*journal.Operation
	seen := map[string]bool{}
	for _, op := range s.manager.userAPI.Upstream.Operations {
		seen[op.ID] = true
	}
	for _, e := range s.Journal.Snapshot().Entries {
		if op := e.Operation; op.Proxied && !seen[op.ID] {
			called, seen[op.ID] = append(called, op), true
		}
	}
	return append(called, s.manager.Operations()...)
}

// mayBeUpstreams is true of any name that is not the emulator's, since an upstream's are known only once they are called.
func (m *Manager) mayBeUpstreams(operation string) bool {
	all := m.Operations()
	i := slices.IndexFunc(all, func(op *journal.Operation) bool { return op.ID == operation })
	return m.hasUpstream() && (i < 0 || all[i].Proxied)
}

func (s *Sandbox) armOnUpstream(spec fault.Spec) (fault.Fault, error) {
	is := func(row fault.Row) bool { return row.Kind == spec.Kind }
	if slices.ContainsFunc(s.manager.Kinds(), is) && !slices.ContainsFunc(proxy.Faults(), is) {
		return fault.Fault{}, refusal.Invalidf("kind", "%s needs the inside of a server, so it cannot hit an upstream", spec.Kind)
	}
	armed, err := userapi.ArmUpstream(s.Wire, spec)
	return armed, FaultError(err)
}
