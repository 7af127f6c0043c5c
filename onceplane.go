// Package onceplane runs the emulator inside a Go program: the same server as `onceplane serve`. In a test,
// package onceplanetest is shorter.
package onceplane

import (
	"context"
	_ "embed" // for the spec
	"errors"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/onceplane/onceplane/handlers"
	"github.com/onceplane/onceplane/handlers/admin"
	"github.com/onceplane/onceplane/handlers/azure"
	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/grem"
	"github.com/onceplane/onceplane/handlers/metrics"
	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/handlers/ros"
	"github.com/onceplane/onceplane/handlers/spec"
	"github.com/onceplane/onceplane/handlers/webhook"
	"github.com/onceplane/onceplane/internal/db"
	"github.com/onceplane/onceplane/internal/lab"
	"github.com/onceplane/onceplane/resources/billing"
	"github.com/onceplane/onceplane/resources/communication"
	"github.com/onceplane/onceplane/resources/compute"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/iam"
	"github.com/onceplane/onceplane/resources/metered"
	"github.com/onceplane/onceplane/resources/network"
	"github.com/onceplane/onceplane/resources/notifications"
	"github.com/onceplane/onceplane/resources/orchestration"
	"github.com/onceplane/onceplane/resources/storage"
	"github.com/onceplane/onceplane/resources/volume"
)

//go:embed openapi.yaml
var cloudSpec string

// Spec returns the cloud API's OpenAPI document, in YAML.
func Spec() string { return cloudSpec }

// A Server is a running emulator.
type Server struct {
	cfg      Config
	url      string
	cloud    *core.Cloud
	lab      *lab.Lab
	http     *http.Server
	stop     context.CancelFunc // ends the workers
	workers  sync.WaitGroup
	shutdown func() error
}

// New starts a server, which accepts connections by the time that New returns. Call [Server.Close] to end it.
func New(cfg Config) (_ *Server, err error) {
	if err := cfg.complete(); err != nil {
		return nil, err
	}
	// The port comes first, so that a second server on it never touches the database.
	listener, url, err := listen(&cfg)
	if err != nil {
		return nil, err
	}
	s := &Server{cfg: cfg, url: url}
	handler, err := s.open()
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	s.serve(listener, handler)
	return s, nil
}

// open opens the database and puts the surfaces together.
func (s *Server) open() (http.Handler, error) {
	loadSpec := sync.OnceValues(func() (*spec.Document, error) { return spec.Load([]byte(cloudSpec)) })
	go loadSpec() //nolint:errcheck // read below; it loads while the database opens

	database, err := db.Open(context.Background(), db.Config{
		URL: s.cfg.DB, MaxMemory: s.cfg.MaxMemory, DefaultToken: s.cfg.APIToken, DefaultDelay: s.cfg.OperationDelay,
	})
	if err != nil {
		return nil, err
	}
	surfaces, err := s.surfaces(database, loadSpec)
	if err != nil {
		return nil, errors.Join(err, database.Close())
	}
	return &gateway.Gateway{Surfaces: surfaces, Exposed: s.cfg.exposed(), PublicURL: s.cfg.PublicURL, Logger: s.cfg.Logger}, nil
}

func (s *Server) surfaces(database *db.DB, loadSpec func() (*spec.Document, error)) (_ []gateway.Surface, err error) {
	s.cloud, err = core.New(database, slices.Concat(
		core.InService("billing", billing.Definitions()),
		core.InService("communication", communication.Definitions()),
		core.InService("compute", compute.Definitions()),
		core.InService("iam", iam.Definitions()),
		core.InService("metered", metered.Definitions()),
		core.InService("network", network.Definitions()),
		core.InService("notifications", notifications.Definitions()),
		core.InService("orchestration", orchestration.Definitions()),
		core.InService("storage", storage.Definitions()),
		core.InService("volume", volume.Definitions()),
	)...)
	if err != nil {
		return nil, err
	}
	s.lab = lab.New(s.cloud, s.cfg.OperationDelay)
	counted := metrics.New()
	shared := pipeline.Shared{Cloud: s.cloud, Lab: s.lab, Observe: counted.Observe}

	document, err := loadSpec()
	if err != nil {
		return nil, err
	}
	cloudAPI, err := handlers.New(handlers.Config{Shared: shared, Spec: document, CORSOrigins: s.cfg.CORSOrigins, WebhookAllow: s.cfg.WebhookAllow})
	if err != nil {
		return nil, err
	}
	azureAPI, err := azure.New(shared)
	if err != nil {
		return nil, err
	}
	gremAPI, err := grem.New(shared)
	if err != nil {
		return nil, err
	}
	rosAPI, err := ros.New(shared)
	if err != nil {
		return nil, err
	}
	return []gateway.Surface{
		cloudAPI,
		azureAPI,
		gremAPI,
		rosAPI,
		admin.New(s.lab, s.cfg.AdminToken),
		counted.Surface(s.cfg.AdminToken),
		gateway.Health(func() error { _, err := database.Sandbox(db.DefaultSandbox); return err }),
		s.docs(),
		s.console(), // last, since it has what no API claims of /
	}, nil
}

// URL is where the server listens, such as http://127.0.0.1:8470.
func (s *Server) URL() string { return s.url }

// APIToken is the token of the default sandbox, whose project is demo.
func (s *Server) APIToken() string { return s.cfg.APIToken }

// AdminToken is the token of the admin API and the console, or empty if they need none.
func (s *Server) AdminToken() string { return s.cfg.AdminToken }

// Lab is for the packages of this module, and no part of its API: use onceplanetest or the admin API.
func (s *Server) Lab() *lab.Lab { return s.lab }

// Close stops accepting, ends the requests that faults hold, waits up to 10 seconds for the others, and
// closes the database. It may be called more than once.
func (s *Server) Close() error { return s.shutdown() }

const (
	drainTimeout  = 10 * time.Second
	sweepInterval = time.Minute
)

func (s *Server) serve(listener net.Listener, handler http.Handler) {
	s.http = &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       60 * time.Second,
		WriteTimeout:      10 * time.Minute, // counted from the headers, so longer than a fault can hold a request
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(s.cfg.Logger.Handler(), slog.LevelWarn),
		ConnContext:       gateway.ConnContext,
	}
	s.http.SetKeepAlivesEnabled(!s.cfg.CloseConnections)
	ctx, stop := context.WithCancel(context.Background())
	s.stop, s.shutdown = stop, sync.OnceValue(s.drain)
	s.workers.Go(func() {
		if err := s.http.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			s.cfg.Logger.Error("stopped accepting connections", "error", err)
		}
	})
	s.workers.Go(func() { s.sweep(ctx) })
	s.workers.Go(func() { webhook.Deliver(ctx, s.cloud, s.cfg.WebhookAllow, s.cfg.Logger) })
}

func (s *Server) sweep(ctx context.Context) {
	ticks := time.NewTicker(sweepInterval)
	defer ticks.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks.C:
			if err := errors.Join(s.cloud.Sweep(ctx), s.lab.Sweep(ctx)); err != nil {
				s.cfg.Logger.Warn("sweeping expired keys failed", "error", err)
			}
		}
	}
}

func (s *Server) drain() error {
	ctx, cancel := context.WithTimeout(context.Background(), drainTimeout)
	defer cancel()
	if errors.Join(s.lab.Close(ctx), s.http.Shutdown(ctx)) != nil {
		s.cfg.Logger.Warn("closing connections that did not finish", "waited", drainTimeout)
		_ = s.http.Close() // its error is the listener's, which is closed already
	}
	s.stop()
	s.workers.Wait()
	return s.cloud.DB.Close()
}
