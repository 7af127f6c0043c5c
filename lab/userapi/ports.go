package userapi

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/authority"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/forward"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/port"
	"github.com/onceplane/onceplane/lab/proxy"
	"github.com/onceplane/onceplane/lab/wire"
)

// PortsConfig sets up the [Ports] of one sandbox. Wire is needed, Mock if an API is one, and Authority if one has
// hosts.
type PortsConfig struct {
	// Config is that of each port, but for its Addr, which the API's description gives.
	port.Config
	// FreePorts takes only the host of that address.
	FreePorts bool
	// PublicURL, if set, is where clients reach the port of a sole API.
	PublicURL string
	// Authority signs the certificates of the fixed hosts.
	Authority *authority.Authority

	Wire *wire.Wire
	// Now and Throttle are those of a [proxy.PortConfig].
	Now      func() time.Time
	Throttle func() time.Duration
	// Mock returns what answers on a mock's port. The masker is to learn the credentials that it is sent.
	Mock func(*API, *port.Port, *secret.Masker) http.Handler
}

func (cfg *PortsConfig) addrOf(api *API) string {
	addr := cmp.Or(api.Description.Addr, "127.0.0.1:0")
	if !cfg.FreePorts {
		return addr
	}
	host, _, _ := net.SplitHostPort(addr)
	return net.JoinHostPort(host, "0")
}

// Ports are one sandbox's way to all the APIs. They share its wire. They are safe for concurrent use.
type Ports struct {
	// All has one for each API, in their order.
	All []*Port

	forward *forward.Proxy // nil if no API has hosts
	// secrets is one for all, since a client may send to one API the token that it uses for another.
	secrets    *secret.Masker
	failed     chan struct{}
	markFailed func() // closes failed
}

// Open opens a port for each API, or none.
func (apis APIs) Open(cfg PortsConfig) (*Ports, error) {
	ports := &Ports{secrets: secret.NewMasker(), failed: make(chan struct{})}
	ports.markFailed = sync.OnceFunc(func() { close(ports.failed) })
	for _, api := range apis {
		opened, err := api.open(cfg, ports)
		if err != nil {
			ports.Close()
			return nil, api.Description.explain(err)
		}
		ports.All = append(ports.All, opened)
	}
	if err := ports.openForward(cfg); err != nil {
		ports.Close()
		return nil, err
	}
	return ports, nil
}

// Of returns the port of the API with this name in the journal, or nil.
func (p *Ports) Of(api string) *Port {
	return xslices.First(p.All, func(port *Port) bool { return port.API.Label.API == api })
}

func (p *Ports) proxies() (proxies []*proxy.Port) {
	for _, port := range p.All {
		if port.proxy != nil {
			proxies = append(proxies, port.proxy)
		}
	}
	return proxies
}

// Failed returns a channel that is closed once an upstream has failed a request. That request's entry says how.
func (p *Ports) Failed() <-chan struct{} { return p.failed }

// Intercept is [proxy.Port.Intercept] for every upstream.
func (p *Ports) Intercept(take func(*proxy.Write)) {
	for _, port := range p.proxies() {
		port.Intercept(take)
	}
}

// Existing returns the Ref of each effect that an upstream's responses say it has made, and not deleted.
func (p *Ports) Existing() (refs []string) {
	for _, port := range p.proxies() {
		refs = append(refs, port.Existing()...)
	}
	return refs
}

// Secrets are the latest credentials that the ports have been sent.
func (p *Ports) Secrets() []string { return p.secrets.Known() }

// Reset forgets what the ports have seen.
func (p *Ports) Reset() {
	for _, port := range p.proxies() {
		port.Clear()
	}
}

// Drain stops accepting connections, and waits for the running requests.
func (p *Ports) Drain(ctx context.Context) error {
	var all errgroup.Group
	for _, port := range p.All {
		all.Go(func() error { return port.listening.Drain(ctx) })
	}
	if p.forward != nil {
		all.Go(func() error { return p.forward.Drain(ctx) })
	}
	return all.Wait()
}

// Close frees the ports, and drops their connections.
func (p *Ports) Close() {
	if p.forward != nil {
		p.forward.Close()
	}
	for _, port := range p.All {
		port.close()
	}
}

// ArmUpstream arms a fault on one of the known operations of an upstream. If those are nil, it may have any name.
func ArmUpstream(w *wire.Wire, spec fault.Spec, known []*journal.Operation) (fault.Fault, error) {
	spec.UntilRetried = spec.Kind == fault.ErrorDuring
	return w.Faults.Arm(spec, proxy.Faults(), known)
}
