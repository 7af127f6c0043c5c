package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"time"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/mock"
	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/internal/loopback"
	"github.com/onceplane/onceplane/internal/origins"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/source"
	"github.com/onceplane/onceplane/lab/port"
	"github.com/onceplane/onceplane/lab/proxy"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/sandbox"
)

// This file serves an API of the user's: an upstream, or else the mock of a spec.

// completeAPIAddr fills in the default. The ports check no credential, so by default they are on loopback, wherever
// the server itself listens.
func (c *Config) completeAPIAddr() error {
	switch {
	case c.Spec == "" && (c.SpecRoot != "" || len(c.Overlays) > 0):
		return errors.New("--spec-root and --overlay need --spec")
	case c.Upstream == "" && c.Spec == "" && c.LoadedSpec == nil && c.APIAddr != "":
		return errors.New("--api-addr needs --upstream or --spec")
	}
	if _, port, _ := net.SplitHostPort(c.Addr); port == "0" {
		c.APIAddr = cmp.Or(c.APIAddr, "127.0.0.1:0")
	}
	c.APIAddr = cmp.Or(c.APIAddr, "127.0.0.1:8471")
	if _, _, err := net.SplitHostPort(c.APIAddr); err != nil {
		return fmt.Errorf("--api-addr %q must be HOST:PORT, such as 127.0.0.1:8471", c.APIAddr)
	}
	return nil
}

// prepareUserAPI reads the spec and checks the upstream, if the settings name them. It opens nothing.
func (s *Server) prepareUserAPI() (err error) {
	c := &s.Config
	if err := c.completeAPIAddr(); err != nil {
		return err
	}
	hints := infer.Hints{Reads: c.Reads, Writes: c.Writes, Keys: c.Keys}
	if s.spec = c.LoadedSpec; c.Spec != "" {
		if s.spec, err = openapi.Load(source.Files{Spec: c.Spec, Root: c.SpecRoot, Overlays: c.Overlays}, hints); err != nil {
			return err
		}
	}
	if c.Upstream != "" {
		s.upstream, err = proxy.New(proxy.Config{
			URL: c.Upstream, AllowRemote: c.AllowRemote, CAFile: c.UpstreamCA, Timeout: c.UpstreamTimeout, Hints: hints, Spec: s.spec,
		})
	}
	return err
}

// attachUserAPI gives the lab the user's API, if there is one. It comes before our own, should an operation of each have one name.
func (s *Server) attachUserAPI(shared pipeline.Shared) (err error) {
	switch {
	case s.upstream != nil:
		s.Sandboxes.SetUserAPI(sandbox.UserAPI{UpstreamKinds: proxy.Faults(), Declared: s.upstream.Operations, Open: s.opening(s.openProxy)})
	case s.spec != nil:
		s.Sandboxes.SetUserAPI(sandbox.UserAPI{Mocked: s.spec, Open: s.opening(s.openMock)})
		s.Mock, err = mock.New(shared, s.spec)
	}
	return err
}

func (s *Server) openDefaultPort() error {
	if s.Config.ForRuns != nil {
		return nil
	}
	sandbox, err := s.Sandboxes.Get(store.DefaultSandbox)
	if err == nil {
		s.APIURL, err = sandbox.APIURL(cmp.Or(s.Config.PublicURL, loopback.Reachable(s.URL)))
	}
	return err
}

// opening picks a sandbox's address, and words a failure to open it. The sandbox is copied, since its owner may change the reading.
func (s *Server) opening(open func(sandbox.Sandbox, port.Config) (*sandbox.Port, error)) func(*sandbox.Sandbox) (*sandbox.Port, error) {
	return func(sandbox *sandbox.Sandbox) (*sandbox.Port, error) {
		cfg := port.Config{Addr: s.Config.APIAddr, CloseConnections: s.Config.CloseConnections}
		switch host, _, _ := net.SplitHostPort(cfg.Addr); {
		case s.Config.ForRuns != nil:
			cfg = s.Config.ForRuns.Config
		case sandbox.ID != store.DefaultSandbox:
			cfg.Addr = net.JoinHostPort(host, "0")
		}
		cfg.Certificate, cfg.Logger = s.Config.Certificate, s.Config.Logger
		opened, err := open(*sandbox, cfg)
		switch {
		case err == nil, s.Config.ForRuns != nil:
			return opened, err
		case sandbox.ID == store.DefaultSandbox:
			return nil, fmt.Errorf("%w; choose another --api-addr, or port 0 for a free one", err)
		}
		cfg.Logger.Error("could not open a port for your API", "sandbox", sandbox.ID, "error", err)
		return nil, refusal.Unavailable.Errorf("The sandbox got no port for your API: %v.", err)
	}
}

func (s *Server) openProxy(box sandbox.Sandbox, cfg port.Config) (*sandbox.Port, error) {
	cfg.Logger = cfg.Logger.With("sandbox", box.ID)
	opened, err := s.upstream.Listen(proxy.PortConfig{Config: cfg, Wire: box.Wire, Throttle: box.Throttle, Now: func() time.Time {
		if current, err := s.cloud.DB.Sandbox(box.ID); err == nil {
			return current.Now()
		}
		return box.Now()
	}})
	if err != nil {
		return nil, err
	}
	return &sandbox.Port{
		URL:     func(baseURL string) string { return s.upstream.APIURL(reachedAs(opened.Origin, baseURL)) },
		Handler: opened, Secrets: opened.Secrets.Known, Reset: opened.Clear, Close: opened.Close,
	}, nil
}

func (s *Server) openMock(box sandbox.Sandbox, cfg port.Config) (*sandbox.Port, error) {
	opened, err := port.Open(cfg)
	if err != nil {
		return nil, err
	}
	secrets := secret.NewMasker()
	surface := s.Mock.For(box.ID, secrets)
	surface.Handler = origins.Allow(s.Config.CORSOrigins)(surface.Handler)
	front := &gateway.Gateway{Surfaces: []gateway.Surface{surface}, Exposed: opened.AnyHost, Logger: cfg.Logger}
	if s.Config.ForRuns != nil {
		front.PublicURL = s.Config.ForRuns.PublicURL
	}
	opened.Serve(front)
	return &sandbox.Port{
		URL: func(baseURL string) string {
			return cmp.Or(front.PublicURL, reachedAs(opened.Origin, baseURL)) + s.spec.BasePath
		},
		Handler: front, Secrets: secrets.Known, Reset: func() {}, Close: opened.Close,
	}, nil
}

// warnOfSpec runs once the server is ready, since it looks at every example.
func (s *Server) warnOfSpec() {
	if s.Config.Spec == "" || !s.Config.Logger.Enabled(context.Background(), slog.LevelWarn) {
		return
	}
	if summary := s.spec.Summary(); summary != "" {
		s.Config.Logger.Warn(summary)
	}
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
