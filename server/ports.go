package server

import (
	"cmp"
	"fmt"
	"net/http"
	"time"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/internal/loopback"
	"github.com/onceplane/onceplane/internal/origins"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/lab/authority"
	"github.com/onceplane/onceplane/lab/forward"
	"github.com/onceplane/onceplane/lab/port"
	"github.com/onceplane/onceplane/lab/userapi"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/sandbox"
)

// This file opens a sandbox's ports for the user's APIs.

func (s *Server) openDefaultPorts() (err error) {
	if s.Config.ForRuns != nil {
		return nil
	}
	if s.APIs.HasHosts() {
		if s.authority, err = authority.New(); err != nil {
			return fmt.Errorf("the temporary certificate authority: %w", err)
		}
	}
	box, err := s.Sandboxes.Get(store.DefaultSandbox)
	if err != nil {
		return err
	}
	ports, err := box.Ports()
	if err != nil {
		return err
	}
	for _, opened := range ports.All {
		s.APIURLs = append(s.APIURLs, opened.URL(cmp.Or(s.Config.PublicURL, loopback.Reachable(s.URL))))
	}
	return nil
}

// openPorts opens a sandbox's ports, and words a failure to do so.
func (s *Server) openPorts(box *sandbox.Sandbox) (*userapi.Ports, error) {
	opened, err := s.APIs.Open(s.portsConfig(*box)) // a copy, since the sandbox's owner may change the reading
	switch {
	case err == nil:
		return opened, nil
	case s.Config.ForRuns != nil:
		return nil, fmt.Errorf("%w; choose another --addr, or port 0 for a free one", err)
	case box.ID == store.DefaultSandbox:
		return nil, fmt.Errorf("%w; choose another --api-addr, or port 0 for a free one", err)
	}
	s.Config.Logger.Error("could not open a port for your API", "sandbox", box.ID, "error", err)
	return nil, refusal.Unavailable.Errorf("The sandbox got no port for your API: %v.", err)
}

// portsConfig gives the default sandbox the APIs' addresses, and each other free ports on those hosts.
func (s *Server) portsConfig(box sandbox.Sandbox) userapi.PortsConfig {
	cfg := userapi.PortsConfig{
		Config: port.Config{
			CloseConnections: s.Config.CloseConnections,
			CORSOrigins:      s.Config.CORSOrigins,
			Certificate:      s.Config.Certificate,
			Logger:           s.Config.Logger,
		},
		Authority: s.authority,
		FreePorts: box.ID != store.DefaultSandbox,
	}
	if s.Config.ForRuns != nil {
		cfg = s.Config.ForRuns.Ports
	}
	logger := cfg.Logger
	cfg.Logger = logger.With("sandbox", box.ID)
	cfg.Wire = box.Wire
	cfg.Throttle = box.Throttle
	cfg.Now = func() time.Time {
		current, err := s.cloud.DB.Sandbox(box.ID)
		if err != nil {
			return box.Now()
		}
		return current.Now()
	}
	cfg.Mock = func(api *userapi.API, on *port.Port, secrets *secret.Masker) http.Handler {
		surface := s.mocks[api].For(box.ID, secrets)
		surface.Handler = origins.Allow(s.Config.CORSOrigins)(surface.Handler)
		return atAnyFixedHost(gateway.Gateway{
			Surfaces:  []gateway.Surface{surface},
			Exposed:   on.AnyHost,
			PublicURL: cfg.PublicURL,
			Logger:    logger, // the pipeline names the sandbox
		})
	}
	return cfg
}

// atAnyFixedHost lets in a request that came through the proxy, and keeps its host in the links of the response.
func atAnyFixedHost(front gateway.Gateway) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		front := front
		if forward.Carried(r) {
			front.Exposed = true
			front.PublicURL = "http://" + r.Host
			if r.TLS != nil {
				front.PublicURL = "https://" + r.Host
			}
		}
		front.ServeHTTP(w, r)
	})
}
