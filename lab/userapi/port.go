package userapi

import (
	"net"
	"net/http"
	"net/url"

	"github.com/onceplane/onceplane/lab/port"
	"github.com/onceplane/onceplane/lab/proxy"
)

// A Port is one sandbox's way to one API.
type Port struct {
	API *API
	// Handler is what answers on the port.
	Handler http.Handler

	listening *port.Port
	proxy     *proxy.Port // nil for a mock
	publicURL string
	basePath  string // what the API's paths start with
}

// open is the one way in which an API gets a port.
func (a *API) open(cfg PortsConfig, all *Ports) (*Port, error) {
	listen := cfg.Config
	listen.Addr = cfg.addrOf(a)
	if a.IsUpstream() {
		return a.openProxy(cfg, listen, all)
	}
	opened, err := port.Open(listen)
	if err != nil {
		return nil, err
	}
	handler := cfg.Mock(a, opened, all.secrets)
	opened.Serve(handler)
	return &Port{
		API:       a,
		Handler:   handler,
		listening: opened,
		publicURL: cfg.PublicURL,
		basePath:  a.Spec.BasePath,
	}, nil
}

func (a *API) openProxy(cfg PortsConfig, listen port.Config, all *Ports) (*Port, error) {
	opened, err := a.Upstream.Listen(proxy.PortConfig{
		Config:    listen,
		Wire:      cfg.Wire,
		Now:       cfg.Now,
		Throttle:  cfg.Throttle,
		Secrets:   all.secrets,
		OnFailure: all.markFailed,
	})
	if err != nil {
		return nil, err
	}
	return &Port{
		API:       a,
		Handler:   opened,
		listening: opened.Port,
		proxy:     opened,
		publicURL: cfg.PublicURL,
		basePath:  a.Upstream.APIURL(""),
	}, nil
}

// URL is where a client finds the API. A port on every interface takes the host of baseURL, by which that client
// reaches this machine.
func (p *Port) URL(baseURL string) string {
	if p.publicURL != "" {
		return p.publicURL + p.basePath
	}
	return reachable(p.listening.Origin, baseURL) + p.basePath
}

func reachable(origin, baseURL string) string {
	own, ownErr := url.Parse(origin)
	base, baseErr := url.Parse(baseURL)
	if ownErr != nil || baseErr != nil || !net.ParseIP(own.Hostname()).IsUnspecified() {
		return origin
	}
	return own.Scheme + "://" + net.JoinHostPort(base.Hostname(), own.Port())
}

func (p *Port) close() {
	if p.proxy != nil {
		p.proxy.Close()
		return
	}
	p.listening.Close()
}
