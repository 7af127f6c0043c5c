// Package emulated is the [run.Target] for Onceplane's own APIs and for mocks: an emulator in this process, with a
// sandbox for each run. The upstreams that stand beside a mock are in that sandbox too.
package emulated

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"

	"github.com/onceplane/onceplane/internal/loopback"
	"github.com/onceplane/onceplane/internal/stall"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/resources/sandbox"
	"github.com/onceplane/onceplane/server"
)

// Config sets up a [Target].
type Config struct {
	// CloudSpec is onceplane.Spec().
	CloudSpec string
	// Addr is where the emulator's own APIs listen, if the user has none.
	Addr      string
	Listening *run.Listening
	// State is a file with the state that each run starts from. It may be empty.
	State  string
	Logger *slog.Logger
}

// A Target is the emulator of one check.
type Target struct {
	config Config
	server *server.Server
	url    string         // as the command reaches it
	state  *sandbox.State // nil without --state
	strays strays
}

// New starts an emulator in memory. Call Close to end it.
func New(cfg Config) (_ *Target, err error) {
	t := &Target{config: cfg, strays: strays{cloudSpec: cfg.CloudSpec}}
	if t.server, err = server.New(t.serverConfig()); err != nil {
		return nil, err
	}
	if cfg.State != "" {
		if t.state, err = t.settled(cfg.State); err != nil {
			return nil, errors.Join(fmt.Errorf("--state: %w", err), t.Close())
		}
	}
	t.url = cmp.Or(t.server.Config.PublicURL, loopback.Reachable(t.server.URL))
	return t, nil
}

func (t *Target) serverConfig() server.Config {
	listening := t.config.Listening
	cfg := server.Config{
		Settings:    server.Settings{Logger: t.config.Logger, CORSOrigins: listening.CORSOrigins},
		CloudSpec:   t.config.CloudSpec,
		Certificate: listening.Certificate,
		// On a connection that it has used before, a transport may resend a request without telling the client.
		CloseConnections: true,
		Middleware: func(next http.Handler) http.Handler {
			return stall.Limit(t.strays.watch(next), run.LongestStall)
		},
	}
	if len(listening.APIs) > 0 { // --addr and --public-url are then theirs
		cfg.ForRuns = &server.RunAPIs{APIs: listening.APIs, Ports: listening.Ports}
		return cfg
	}
	cfg.Addr = t.config.Addr
	cfg.PublicURL = listening.PublicURL
	return cfg
}

// settled reads a state. Its clock and delay would keep a client waiting that polls, so a check uses its own.
func (t *Target) settled(path string) (*sandbox.State, error) {
	state, err := t.server.Sandboxes.ParseStateFile(path)
	if err != nil {
		return nil, err
	}
	return t.server.Sandboxes.Settled(context.Background(), state)
}

// Close ends the emulator.
func (t *Target) Close() error { return t.server.Close() }

// Advice implements [run.Target].
func (t *Target) Advice() run.Advice {
	if len(t.server.APIs) > 0 {
		return run.UserAPIAdvice(t.server.APIs)
	}
	return run.Advice{
		Name: "the emulator with this run's credentials",
		PointClient: "Point the client at the emulator. The command's environment has ONCEPLANE_URL, ONCEPLANE_PROJECT, " +
			"ONCEPLANE_TOKEN (a bearer token) and each vendor API's variables, with new credentials in every run. If the " +
			"client reads other names, set them as in --env 'API_URL={url}/api/v1' --env 'API_TOKEN={token}'. " +
			run.QuoteVariables,
		BasePath: "ONCEPLANE_URL has no path of its own.",
		TryFirst: "Make it exit 0 in an empty sandbox first. `onceplane serve` and `onceplane env` give it one to try.",
	}
}

// Faults implements [run.Target].
func (t *Target) Faults() []fault.Row { return t.server.Sandboxes.Kinds() }

// Operations implements [run.Target].
func (t *Target) Operations() (names []string) {
	if t.server.APIs.HasUpstream() || t.server.Sandboxes.HasEndpoint() {
		return nil
	}
	for _, op := range t.server.Sandboxes.Operations() {
		names = append(names, op.ID)
	}
	return names
}

// Specified implements [run.Target].
func (t *Target) Specified() []*journal.Operation { return t.server.Sandboxes.Operations() }

// Open implements [run.Target].
func (t *Target) Open() (run.Sandbox, error) {
	created, err := t.server.Sandboxes.Create(sandbox.Settings{State: t.state})
	if err != nil {
		return nil, err
	}
	ports, err := created.Ports()
	if err != nil {
		return nil, errors.Join(err, created.Delete(context.Background()))
	}
	return &runSandbox{own: created, ports: ports, target: t}, nil
}
