package sandbox

import (
	"context"
	"slices"
	"sync"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/lab/userapi"
	"github.com/onceplane/onceplane/resources/mocked"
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

// Mocks are those among them that have no upstream.
func (m *Manager) Mocks() mocked.Mocks { return mocked.Mocks(m.userAPIs.Mocks()) }

// A portSlot has a sandbox's ports from when they are first asked for. So a stored sandbox that nobody uses takes none.
type portSlot struct {
	mu     sync.Mutex
	ports  *userapi.Ports
	closed bool
}

// Ports opens the sandbox's ports, if they are not open yet. There are none if the user has no API.
func (s *Sandbox) Ports() (_ *userapi.Ports, err error) {
	if len(s.Manager.userAPIs) == 0 {
		return s.Manager.userAPIs.Open(userapi.PortsConfig{})
	}
	slot := &s.slot
	slot.mu.Lock()
	defer slot.mu.Unlock()
	if slot.closed {
		return nil, refusal.Unavailable.Errorf("The sandbox has been deleted, or the server is stopping.")
	}
	if slot.ports == nil {
		slot.ports, err = s.Manager.openPorts(s)
	}
	return slot.ports, err
}

// Secrets returns a new masker that knows what the sandbox's journal does.
func (s *Sandbox) Secrets() *secret.Masker {
	secrets := secret.NewMasker()
	ports := s.slot.opened()
	if ports != nil {
		secrets.Note(ports.Secrets()...)
	}
	return secrets
}

// opened is nil until the ports are open, and once they are closed.
func (p *portSlot) opened() *userapi.Ports {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.ports
}

func (p *portSlot) reset() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ports != nil {
		p.ports.Reset()
	}
}

func (p *portSlot) drain(ctx context.Context) error {
	ports := p.opened()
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
