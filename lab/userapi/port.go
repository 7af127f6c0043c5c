package userapi

import (
	"context"
	"net"
	"net/http"
	"net/url"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/proxy"
	"github.com/onceplane/onceplane/lab/wire"
)

// A Port is one sandbox's way to an API.
type Port struct {
	// Origin is the scheme, host and port at which it listens, and BasePath what the API's paths start with.
	Origin, BasePath string
	// PublicURL, if set, is where clients reach Origin.
	PublicURL string
	// Handler is what answers on the port.
	Handler http.Handler
	// Proxy is nil for a mock.
	Proxy *proxy.Port
	// Secrets are the latest credentials that it has been sent.
	Secrets func() []string
	// Drain stops accepting connections, and waits for the running requests.
	Drain func(context.Context) error
	Close func()
}

// OpenProxy opens a port that leads to the upstream.
func (a *API) OpenProxy(cfg proxy.PortConfig) (*Port, error) {
	opened, err := a.Upstream.Listen(cfg)
	if err != nil {
		return nil, err
	}
	return &Port{
		Origin:   opened.Origin,
		BasePath: a.Upstream.APIURL(""),
		Handler:  opened,
		Proxy:    opened,
		Secrets:  opened.Secrets.Known,
		Drain:    opened.Drain,
		Close:    opened.Close,
	}, nil
}

// URL is where a client finds the API. A port on every interface takes the host of baseURL, by which that client
// reaches this machine.
func (p *Port) URL(baseURL string) string {
	if p.PublicURL != "" {
		return p.PublicURL + p.BasePath
	}
	own, ownErr := url.Parse(p.Origin)
	base, baseErr := url.Parse(baseURL)
	if ownErr != nil || baseErr != nil || !net.ParseIP(own.Hostname()).IsUnspecified() {
		return p.Origin + p.BasePath
	}
	return own.Scheme + "://" + net.JoinHostPort(base.Hostname(), own.Port()) + p.BasePath
}

// Reset forgets what the port has seen.
func (p *Port) Reset() {
	if p.Proxy != nil {
		p.Proxy.Clear()
	}
}

// ArmUpstream arms a fault on an operation of an upstream. Any name may be one, since they are known only once called.
func ArmUpstream(w *wire.Wire, spec fault.Spec) (fault.Fault, error) {
	spec.UntilRetried = spec.Kind == fault.ErrorDuring
	return w.Faults.Arm(spec, proxy.Faults(), nil)
}
