// Package server puts the database, the resources, the lab and the handlers together, and serves them. It may
// import all of those. The root package is its public face; the command and onceplanetest use it directly,
// to reach the lab.
package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/onceplane/onceplane/handlers/mock"
	"github.com/onceplane/onceplane/handlers/spec"
	"github.com/onceplane/onceplane/handlers/webhook"
	"github.com/onceplane/onceplane/internal/inflight"
	"github.com/onceplane/onceplane/internal/tracing"
	"github.com/onceplane/onceplane/lab/authority"
	"github.com/onceplane/onceplane/lab/userapi"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/sandbox"
)

// A Server is a running emulator. Its exported fields are only for reading.
type Server struct {
	Config    Config // with the defaults filled in
	URL       string
	Sandboxes *sandbox.Manager
	// APIs are the user's, and APIURLs where the default sandbox has each.
	APIs    userapi.APIs
	APIURLs []string

	cloudSpec func() (*spec.Document, error)
	mocks     map[*userapi.API]*mock.Mock
	authority *authority.Authority // of the fixed hosts; nil if there are none
	cloud     *core.Cloud
	http      *http.Server
	stop      context.CancelFunc // ends the workers
	workers   sync.WaitGroup
	shutdown  func() error
}

// New starts a server, which accepts connections by the time that New returns.
func New(cfg Config) (*Server, error) {
	if err := cfg.complete(); err != nil {
		return nil, err
	}
	s := &Server{Config: cfg, cloudSpec: spec.Lazy(cfg.CloudSpec)}
	go s.cloudSpec() //nolint:errcheck // it loads meanwhile, and surfaces reads the result
	if err := s.loadUserAPIs(); err != nil {
		return nil, err
	}
	// The port comes first, so that a second server on it never touches the database.
	listener, url, err := listen(&s.Config)
	if err != nil {
		return nil, err
	}
	s.URL = url
	handler, err := s.open()
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	err = s.loadState()
	if err == nil {
		err = s.openDefaultPorts()
	}
	if err != nil {
		return nil, errors.Join(err, listener.Close(), s.Sandboxes.Close(context.Background()), s.cloud.DB.Close(), s.authority.Close())
	}
	if cfg.Middleware != nil {
		handler = cfg.Middleware(handler)
	}
	s.serve(listener, handler)
	return s, nil
}

// Close ends the server and closes its database. It may be called more than once.
func (s *Server) Close() error { return s.shutdown() }

const (
	drainTimeout  = 10 * time.Second
	sweepInterval = time.Minute
)

func (s *Server) serve(listener net.Listener, handler http.Handler) {
	// There is no WriteTimeout, which would end a long stream. Package inflight times each write.
	s.http = &http.Server{
		Handler:           inflight.Handler(handler),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       60 * time.Second,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(s.Config.Logger.Handler(), slog.LevelWarn),
		ConnContext:       tracing.ConnContext,
	}
	s.http.SetKeepAlivesEnabled(!s.Config.CloseConnections)
	ctx, stop := context.WithCancel(context.Background())
	s.stop = stop
	s.shutdown = sync.OnceValue(s.drain)
	s.workers.Go(func() {
		if err := s.http.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			s.Config.Logger.Error("stopped accepting connections", "error", err)
		}
	})
	s.workers.Go(s.warnOfSpecs)
	s.workers.Go(func() { s.sweep(ctx) })
	s.workers.Go(func() { webhook.Deliver(ctx, s.cloud, s.Config.WebhookAllow, s.Config.Logger) })
}

func (s *Server) sweep(ctx context.Context) {
	ticks := time.NewTicker(sweepInterval)
	defer ticks.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks.C:
			if err := errors.Join(s.cloud.Sweep(ctx), s.Sandboxes.Sweep(ctx)); err != nil {
				s.Config.Logger.Warn("sweeping expired records failed", "error", err)
			}
		}
	}
}

func (s *Server) drain() error {
	ctx, cancel := context.WithTimeout(context.Background(), drainTimeout)
	defer cancel()
	var draining errgroup.Group
	draining.Go(func() error { return s.Sandboxes.Drain(ctx) })
	draining.Go(func() error { return s.http.Shutdown(ctx) })
	if errors.Join(draining.Wait(), s.Sandboxes.Close(ctx)) != nil {
		s.Config.Logger.Warn("closing connections that did not finish", "waited", drainTimeout)
		_ = s.http.Close() // its error is the listener's, which is closed already
	}
	s.stop()
	s.workers.Wait()
	return errors.Join(s.cloud.DB.Close(), s.authority.Close())
}
