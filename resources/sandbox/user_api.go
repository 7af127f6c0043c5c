package sandbox

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/proxy"
	"github.com/onceplane/onceplane/lab/userapi"
)

// SetUserAPIs gives the manager the user's upstreams and mocks. Every sandbox reaches them through ports of its own,
// for which open is called once, unless it fails. SetUserAPIs must be called before the manager is in use.
func (m *Manager) SetUserAPIs(apis userapi.APIs, open func(*Sandbox) (*userapi.Ports, error)) {
	m.userAPIs = apis
	m.openPorts = open
	m.operations = slices.Concat(apis.UpstreamOperations(), m.operations) // first, should one have a name of ours
}

// UserAPIs are those that [Manager.SetUserAPIs] was given.
func (m *Manager) UserAPIs() userapi.APIs { return m.userAPIs }

// A portSlot has a sandbox's ports from when they are first asked for. So a stored sandbox that nobody uses takes none.
type portSlot struct {
	mu     sync.Mutex
	ports  *userapi.Ports
	closed bool
}

// Ports opens the sandbox's ports, if they are not open yet. There are none if the user has no API.
func (s *Sandbox) Ports() (_ *userapi.Ports, err error) {
	if len(s.manager.userAPIs) == 0 {
		return s.manager.userAPIs.Open(userapi.PortsConfig{})
	}
	slot := &s.slot
	slot.mu.Lock()
	defer slot.mu.Unlock()
	if slot.closed {
		return nil, refusal.Unavailable.Errorf("The sandbox has been deleted, or the server is stopping.")
	}
	if slot.ports == nil {
		slot.ports, err = s.manager.openPorts(s)
	}
	return slot.ports, err
}

func (p *portSlot) secrets() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ports == nil {
		return nil
	}
	return p.ports.Secrets()
}

func (p *portSlot) reset() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ports != nil {
		p.ports.Reset()
	}
}

func (p *portSlot) drain(ctx context.Context) error {
	p.mu.Lock()
	ports := p.ports
	p.mu.Unlock()
	if ports == nil {
		return nil
	}
	return ports.Drain(ctx)
}

func (p *portSlot) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ports != nil {
		p.ports.Close()
	}
	p.ports = nil
	p.closed = true
}

// Operations returns the upstream's that are in the sandbox's journal, and then those of every API.
func (s *Sandbox) Operations() []*journal.Operation {
	if !s.manager.userAPIs.HasUpstream() {
		return s.manager.Operations()
	}
	var called []*journal.Operation
	seen := map[string]bool{}
	for _, op := range s.manager.userAPIs.UpstreamOperations() {
		seen[op.ID] = true
	}
	for _, e := range s.Journal.Snapshot().Entries {
		if op := e.Operation; op.Proxied && !seen[op.ID] {
			called = append(called, op)
			seen[op.ID] = true
		}
	}
	return append(called, s.manager.Operations()...)
}

// mayBeUpstreams is true of any name that is not the emulator's, since an upstream's are known only once they are called.
func (m *Manager) mayBeUpstreams(operation string) bool {
	all := m.Operations()
	i := slices.IndexFunc(all, func(op *journal.Operation) bool { return op.IsNamed(operation) })
	return m.userAPIs.MayBeUpstreams(operation) && (i < 0 || all[i].Proxied)
}

// KindsFor returns the faults that can hit an operation. With nil it is one of an upstream that is not known yet.
func (m *Manager) KindsFor(op *journal.Operation) []fault.Row {
	rows := m.Kinds()
	if op == nil || op.Proxied {
		rows = proxy.Faults()
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row fault.Row) bool {
		if op == nil {
			return row.Kind == fault.NewFields // it needs a spec
		}
		return !row.AppliesTo(op)
	})
}

func (s *Sandbox) armOnUpstream(spec fault.Spec) (fault.Fault, error) {
	is := func(row fault.Row) bool { return row.Kind == spec.Kind }
	if slices.ContainsFunc(s.manager.Kinds(), is) && !slices.ContainsFunc(proxy.Faults(), is) {
		return fault.Fault{}, refusal.Invalidf("kind", "%s needs the inside of a server, so it cannot hit an upstream", spec.Kind)
	}
	armed, err := userapi.ArmUpstream(s.Wire, spec, s.operationsWith(spec.Operation))
	return armed, FaultError(err)
}

// operationsWith returns the operations among which an upstream's name must be, or nil if a request may yet bring it.
// That is so for a method and a path, and for any name unless specs describe all that the upstreams take.
func (s *Sandbox) operationsWith(name string) []*journal.Operation {
	known := s.Operations()
	lacksSpec := func(api *userapi.API) bool { return api.Spec == nil }
	isDeclared := func(op *journal.Operation) bool { return op.IsNamed(name) && !op.Endpoint }
	switch {
	case slices.ContainsFunc(s.manager.Operations(), isDeclared):
		return known
	case strings.Contains(name, " /"), s.manager.HasEndpoint(), slices.ContainsFunc(s.manager.userAPIs, lacksSpec):
		return nil
	}
	return known
}
