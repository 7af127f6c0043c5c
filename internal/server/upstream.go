package server

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"time"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/internal/db"
	"github.com/onceplane/onceplane/internal/lab"
	"github.com/onceplane/onceplane/internal/lab/infer"
	"github.com/onceplane/onceplane/internal/proxy"
	"github.com/onceplane/onceplane/internal/refusal"
)

// newUpstream returns nil if the settings name none. The ports check no credential, so by default they are on
// loopback, wherever the server itself listens.
func (c *Settings) newUpstream() (*proxy.Upstream, error) {
	if c.Upstream == "" {
		if c.APIAddr != "" {
			return nil, errors.New("--api-addr needs --upstream")
		}
		return nil, nil
	}
	if _, port, _ := net.SplitHostPort(c.Addr); port == "0" {
		c.APIAddr = cmp.Or(c.APIAddr, "127.0.0.1:0")
	}
	c.APIAddr = cmp.Or(c.APIAddr, "127.0.0.1:8471")
	if _, _, err := net.SplitHostPort(c.APIAddr); err != nil {
		return nil, fmt.Errorf("--api-addr %q must be HOST:PORT, such as 127.0.0.1:8471", c.APIAddr)
	}
	return proxy.New(proxy.Config{
		URL: c.Upstream, AllowRemote: c.AllowRemote, CAFile: c.UpstreamCA, Timeout: c.UpstreamTimeout,
		Hints: infer.Hints{Reads: c.Reads, Writes: c.Writes, Keys: c.Keys},
	})
}

// attach gives the lab its upstream, and opens the default sandbox's port.
func (s *Server) attach(upstream *proxy.Upstream) error {
	s.Lab.SetUpstream(lab.Upstream{
		Kinds: proxy.Faults(),
		Open:  func(sandbox *lab.Sandbox) (*lab.Port, error) { return s.openPort(upstream, *sandbox) },
	})
	sandbox, err := s.Lab.Sandbox(db.DefaultSandbox)
	if err == nil {
		s.APIURL, err = sandbox.APIURL(cmp.Or(s.Config.PublicURL, gateway.Reachable(s.URL)))
	}
	return err
}

// openPort takes a copy of the sandbox, since its owner may change the reading.
func (s *Server) openPort(upstream *proxy.Upstream, sandbox lab.Sandbox) (*lab.Port, error) {
	cfg := proxy.PortConfig{
		Addr: s.Config.APIAddr, Wire: sandbox.Wire, Certificate: s.Config.Certificate, CloseConnections: s.Config.CloseConnections,
		Throttle: sandbox.Throttle, Logger: s.Config.Logger.With("sandbox", sandbox.ID),
		Now: func() time.Time {
			if current, err := s.cloud.DB.Sandbox(sandbox.ID); err == nil {
				return current.Now()
			}
			return sandbox.Now()
		},
	}
	host, _, _ := net.SplitHostPort(cfg.Addr)
	if sandbox.ID != db.DefaultSandbox {
		cfg.Addr = net.JoinHostPort(host, "0")
	}
	port, err := upstream.Listen(cfg)
	switch {
	case err != nil && sandbox.ID == db.DefaultSandbox:
		return nil, fmt.Errorf("%w; choose another --api-addr, or port 0 for a free one", err)
	case err != nil:
		cfg.Logger.Error("could not open a port for the upstream", "error", err)
		return nil, refusal.Unavailable.Errorf("The sandbox got no port for the upstream: %v.", err)
	}
	return &lab.Port{
		URL:   func(baseURL string) string { return upstream.APIURL(reachedAs(port.Origin, baseURL)) },
		Reset: port.Clear, Close: port.Close,
	}, nil
}

// reachedAs gives a port on every interface the host by which the client reaches the server.
func reachedAs(origin, baseURL string) string {
	own, ownErr := url.Parse(origin)
	base, err := url.Parse(baseURL)
	if ownErr != nil || err != nil || !net.ParseIP(own.Hostname()).IsUnspecified() {
		return origin
	}
	return own.Scheme + "://" + net.JoinHostPort(base.Hostname(), own.Port())
}
