package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"time"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/mock"
	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/internal/loopback"
	"github.com/onceplane/onceplane/internal/origins"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/port"
	"github.com/onceplane/onceplane/lab/proxy"
	"github.com/onceplane/onceplane/lab/userapi"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/sandbox"
)

// This file serves an API of the user's: an upstream, or else the mock of a spec.

// loadUserAPI reads the spec and checks the upstream, if the settings name them. It opens nothing.
func (s *Server) loadUserAPI() (err error) {
	if s.Config.ForRuns != nil {
		s.api = s.Config.ForRuns.API
		return nil
	}
	if err := s.Config.completeAPIAddr(); err != nil {
		return err
	}
	s.api, err = userapi.Load(s.Config.API)
	return err
}

// completeAPIAddr fills in the default. The ports check no credential, so by default they are on loopback, wherever
// the server itself listens.
func (c *Settings) completeAPIAddr() error {
	if !c.API.Given() && c.API.Addr != "" {
		return errors.New("--api-addr needs --upstream or --spec")
	}
	usual := "127.0.0.1:8471"
	_, serverPort, _ := net.SplitHostPort(c.Addr)
	if serverPort == "0" {
		usual = "127.0.0.1:0"
	}
	c.API.Addr = cmp.Or(c.API.Addr, usual)
	if _, _, err := net.SplitHostPort(c.API.Addr); err != nil {
		return fmt.Errorf("--api-addr %q must be HOST:PORT, such as 127.0.0.1:8471", c.API.Addr)
	}
	return nil
}

// userSpec is nil if the user gave none.
func (s *Server) userSpec() *openapi.Spec {
	if s.api == nil {
		return nil
	}
	return s.api.Spec
}

// attachUserAPI gives the lab the user's API, if there is one. It comes before our own, should an operation of each have one name.
func (s *Server) attachUserAPI(shared pipeline.Shared) (err error) {
	if s.api == nil {
		return nil
	}
	s.Sandboxes.SetUserAPI(s.api, s.openPort)
	if s.api.IsMock() {
		s.Mock, err = mock.New(shared, s.api.Spec)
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

// openPort opens a sandbox's port, and words a failure to do so.
func (s *Server) openPort(box *sandbox.Sandbox) (*userapi.Port, error) {
	open := s.openMock
	if s.api.IsUpstream() {
		open = s.openProxy
	}
	opened, err := open(*box, s.portConfig(box.ID)) // a copy, since the sandbox's owner may change the reading
	switch {
	case err == nil, s.Config.ForRuns != nil:
		return opened, err
	case box.ID == store.DefaultSandbox:
		return nil, fmt.Errorf("%w; choose another --api-addr, or port 0 for a free one", err)
	}
	s.Config.Logger.Error("could not open a port for your API", "sandbox", box.ID, "error", err)
	return nil, refusal.Unavailable.Errorf("The sandbox got no port for your API: %v.", err)
}

// portConfig gives the default sandbox --api-addr, and each other a free port on that host.
func (s *Server) portConfig(sandboxID string) port.Config {
	if s.Config.ForRuns != nil {
		return s.Config.ForRuns.Port
	}
	cfg := port.Config{
		Addr:             s.Config.API.Addr,
		CloseConnections: s.Config.CloseConnections,
		CORSOrigins:      s.Config.CORSOrigins,
		Certificate:      s.Config.Certificate,
		Logger:           s.Config.Logger,
	}
	if sandboxID != store.DefaultSandbox {
		host, _, _ := net.SplitHostPort(cfg.Addr)
		cfg.Addr = net.JoinHostPort(host, "0")
	}
	return cfg
}

func (s *Server) openProxy(box sandbox.Sandbox, cfg port.Config) (*userapi.Port, error) {
	cfg.Logger = cfg.Logger.With("sandbox", box.ID)
	now := func() time.Time {
		current, err := s.cloud.DB.Sandbox(box.ID)
		if err != nil {
			return box.Now()
		}
		return current.Now()
	}
	return s.api.OpenProxy(proxy.PortConfig{Config: cfg, Wire: box.Wire, Throttle: box.Throttle, Now: now})
}

func (s *Server) openMock(box sandbox.Sandbox, cfg port.Config) (*userapi.Port, error) {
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
	return &userapi.Port{
		Origin:    opened.Origin,
		BasePath:  s.api.Spec.BasePath,
		PublicURL: front.PublicURL,
		Handler:   front,
		Secrets:   secrets.Known,
		Drain:     opened.Drain,
		Close:     opened.Close,
	}, nil
}

// warnOfSpec runs once the server is ready, since it looks at every example.
func (s *Server) warnOfSpec() {
	if s.Config.API.Spec == "" || !s.Config.Logger.Enabled(context.Background(), slog.LevelWarn) {
		return
	}
	warning := s.api.Warning()
	if warning != "" {
		s.Config.Logger.Warn(warning)
	}
}
