// Package forward is the HTTP and HTTPS proxy of a client that cannot be given a base URL. It answers for the hosts
// that it is given by calling their handlers, and refuses all others. It has no dialer and looks up no name, so nothing
// that it is sent can leave by it.
package forward

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/internal/tracing"
	"github.com/onceplane/onceplane/lab/authority"
	"github.com/onceplane/onceplane/lab/port"
)

// Limits of one proxy.
const (
	// MostRefused is how many refused hosts it lists.
	MostRefused      = 100
	mostCertificates = 1000
)

// Config sets up a [Proxy]. Every field is needed.
type Config struct {
	Addr      string
	Routes    []Route
	Authority *authority.Authority
	Logger    *slog.Logger
}

// A Route says what answers for some hosts, on any port.
type Route struct {
	// Name is the caller's for it.
	Name    string
	Hosts   []Pattern
	Handler http.Handler
}

// A Contact is how far clients got with a route.
type Contact int

// The contacts.
const (
	NoContact Contact = iota
	// OnlyTunnels is what a client leaves that does not trust the authority.
	OnlyTunnels
	Requests
)

// A Proxy is safe for concurrent use.
type Proxy struct {
	// Origin is its scheme, host and port.
	Origin string

	config       Config
	number       string // of its port
	listener     net.Listener
	tunnels      *tunnels
	server       *http.Server // of the listener, and of the requests inside the tunnels
	certificates *lru.Cache[string, *tls.Certificate]

	mu       sync.Mutex
	refused  []string
	contacts map[string]Contact
}

// Open starts a proxy, which accepts connections by the time that Open returns.
func Open(cfg Config) (*Proxy, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", cfg.Addr)
	if err != nil {
		return nil, err
	}
	cfg.Logger = secret.Logger(cfg.Logger)
	host, _, _ := net.SplitHostPort(cfg.Addr)
	boundHost, number, _ := net.SplitHostPort(listener.Addr().String())
	p := &Proxy{
		Origin:   "http://" + net.JoinHostPort(cmp.Or(host, boundHost), number),
		config:   cfg,
		number:   number,
		listener: listener,
		tunnels:  newTunnels(listener.Addr()),
		server:   port.NewServer(cfg.Logger),
		contacts: map[string]Contact{},
	}
	p.certificates, _ = lru.New[string, *tls.Certificate](mostCertificates) // it fails only for a size under 1
	p.server.Handler = http.HandlerFunc(p.serve)
	p.server.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
		return context.WithValue(tracing.ConnContext(ctx, conn), tunnelKey{}, isTunnel(conn))
	}
	go p.accept(listener)
	go p.accept(p.tunnels)
	return p, nil
}

func (p *Proxy) accept(listener net.Listener) {
	if err := p.server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		p.config.Logger.Error("stopped accepting connections", "error", err)
	}
}

type (
	tunnelKey  struct{}
	carriedKey struct{}
)

// Carried reports whether a request came through a proxy. Its Host is then one that the user has named.
func Carried(r *http.Request) bool { return r.Context().Value(carriedKey{}) != nil }

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	inTunnel := r.Context().Value(tunnelKey{}) == true
	isWebURL := r.URL.Scheme == "http" || r.URL.Scheme == "https"
	opensTunnel := r.Method == http.MethodConnect
	if inTunnel && opensTunnel || !inTunnel && !opensTunnel && !isWebURL {
		http.Error(w, "This port is Onceplane's proxy. Give it to a client as HTTP_PROXY and HTTPS_PROXY.", http.StatusBadRequest)
		return
	}
	host := hostOf(r.Host)
	route := p.route(host)
	if route == nil {
		p.refuse(w, host)
		return
	}
	if opensTunnel {
		p.note(route, OnlyTunnels)
		p.openTunnel(w, host)
		return
	}
	p.note(route, Requests)
	route.Handler.ServeHTTP(w, asAtItsHost(r))
}

func (p *Proxy) note(route *Route, contact Contact) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.contacts[route.Name] = max(p.contacts[route.Name], contact)
}

// asAtItsHost returns the request as the host itself would have got it.
func asAtItsHost(sent *http.Request) *http.Request {
	r := sent.Clone(context.WithValue(sent.Context(), carriedKey{}, true))
	r.Header.Del("Proxy-Authorization")
	r.Header.Del("Proxy-Connection")
	if !r.URL.IsAbs() {
		return r
	}
	if r.URL.Scheme == "https" && r.TLS == nil { // some clients leave TLS to their proxy
		r.TLS = &tls.ConnectionState{}
	}
	_, afterScheme, _ := strings.Cut(r.RequestURI, "://")
	r.RequestURI = "/" + strings.TrimPrefix(afterScheme[strings.IndexAny(afterScheme+"/", "/?"):], "/")
	r.URL.Scheme = ""
	r.URL.User = nil
	r.URL.Host = ""
	r.URL.Path = cmp.Or(r.URL.Path, "/")
	return r
}

func (p *Proxy) refuse(w http.ResponseWriter, host string) {
	host = fmt.Sprintf("%.*s", longestName, host) // a copy, which keeps no long request in memory
	p.mu.Lock()
	isListed := len(p.refused) < MostRefused && !slices.Contains(p.refused, host)
	if isListed {
		p.refused = append(p.refused, host)
	}
	p.mu.Unlock()
	if isListed {
		p.config.Logger.Warn("refused a host that no API has; add it to hosts, or to NO_PROXY", "host", host)
	}
	w.Header().Set("Connection", "close")
	http.Error(w, fmt.Sprintf("Onceplane answers only for the hosts of its APIs, and %q is none of them.", host), http.StatusForbidden)
}

// Refused returns the first [MostRefused] hosts that were asked for, and that no route has.
func (p *Proxy) Refused() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.refused)
}

// Contacts returns how far clients got with each route, by its name.
func (p *Proxy) Contacts() map[string]Contact {
	p.mu.Lock()
	defer p.mu.Unlock()
	return maps.Clone(p.contacts)
}

// Drain stops accepting connections, and waits until the running requests have finished or ctx ends.
func (p *Proxy) Drain(ctx context.Context) error { return p.server.Shutdown(ctx) }

// Close frees the port, and drops its connections.
func (p *Proxy) Close() {
	_ = p.server.Close()   // its error is a listener's
	_ = p.listener.Close() // which the server may not have taken over yet
	_ = p.tunnels.Close()
}
