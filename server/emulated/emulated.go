// Package emulated is the [check.Target] for Onceplane's own APIs and for the mock of a spec: an emulator in this process, with a sandbox for each run.
package emulated

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/onceplane/onceplane/handlers/mock"
	"github.com/onceplane/onceplane/internal/loopback"
	"github.com/onceplane/onceplane/internal/stall"
	"github.com/onceplane/onceplane/lab/check"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/run/authority"
	"github.com/onceplane/onceplane/lab/wire"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/objects"
	"github.com/onceplane/onceplane/resources/sandbox"
	"github.com/onceplane/onceplane/server"
)

// A Target is the emulator of one check.
type Target struct {
	server    *server.Server
	url       string               // as the command reaches it
	authority *authority.Authority // nil without --tls
	state     *sandbox.State       // nil without --state
	strays    strays
	spec      *openapi.Spec // nil unless the check is of its mock
}

// New starts an emulator in memory. Call Close to end it.
func New(o *check.Options, cloudSpec string) (_ *Target, err error) {
	t := &Target{spec: o.Spec, strays: strays{cloudSpec: cloudSpec}}
	cfg := server.Config{
		Settings:  server.Settings{Addr: o.Addr, PublicURL: o.PublicURL, Logger: o.Logger},
		CloudSpec: cloudSpec,
		// On a connection that it has used before, a transport may resend a request without telling the client.
		CloseConnections: true,
		Middleware: func(next http.Handler) http.Handler {
			return stall.Limit(t.strays.watch(next), check.LongestStall)
		},
	}
	if o.Spec != nil { // --addr and --public-url are then the mock's
		cfg.Addr, cfg.PublicURL, cfg.LoadedSpec, cfg.ForRuns = "", "", o.Spec, &server.RunPort{PublicURL: strings.TrimRight(o.PublicURL, "/")}
		if cfg.ForRuns.Config, err = o.Port(); err != nil {
			return nil, err
		}
	}
	if o.TLS {
		if t.authority, err = authority.New(o.Hosts()...); err != nil {
			return nil, fmt.Errorf("--tls: %w", err)
		}
		cfg.Certificate = &t.authority.Server
	}
	if t.server, err = server.New(cfg); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	if o.State != "" {
		if t.state, err = t.settled(o.State); err != nil {
			return nil, errors.Join(fmt.Errorf("--state: %w", err), t.Close())
		}
	}
	t.url = cmp.Or(strings.TrimRight(cfg.PublicURL, "/"), loopback.Reachable(t.server.URL))
	return t, nil
}

// settled reads a state. Its clock and delay would keep a client waiting that polls, so a check uses its own.
func (t *Target) settled(path string) (*sandbox.State, error) {
	state, err := t.server.Sandboxes.ParseStateFile(path)
	if err != nil {
		return nil, err
	}
	return t.server.Sandboxes.Settled(context.Background(), state)
}

// Close ends the emulator, and removes the certificate authority.
func (t *Target) Close() (err error) {
	if t.server != nil {
		err = t.server.Close()
	}
	if t.authority != nil {
		err = errors.Join(err, t.authority.Close())
	}
	return err
}

// Faults implements [check.Target].
func (t *Target) Faults() []fault.Row { return t.server.Sandboxes.Kinds() }

// Operations implements [check.Target].
func (t *Target) Operations() (names []string) {
	for _, op := range t.server.Sandboxes.Operations() {
		names = append(names, op.ID)
	}
	return names
}

// Specified implements [check.Target].
func (t *Target) Specified() []*journal.Operation { return t.server.Sandboxes.Operations() }

// Open implements [check.Target].
func (t *Target) Open() (check.Sandbox, error) {
	created, err := t.server.Sandboxes.Create(sandbox.Settings{State: t.state})
	if err != nil {
		return nil, err
	}
	port, err := created.Port()
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%w; choose another --addr, or port 0 for a free one", err), created.Delete(context.Background()))
	}
	return &session{created, port, t}, nil
}

type session struct {
	own    *sandbox.Sandbox
	mock   *sandbox.Port // may be nil
	target *Target
}

func (s *session) Wire() *wire.Wire                         { return s.own.Wire }
func (s *session) Arm(spec fault.Spec) (fault.Fault, error) { return s.own.Arm(spec) }
func (s *session) Close(ctx context.Context) error          { return s.own.Delete(ctx) }

func (s *session) UnknownRoutes() []check.UnknownRoute {
	unknown := s.target.strays.take()
	for _, e := range s.own.Journal.Snapshot().Entries {
		if e.Operation.API != mock.API || e.Operation.ID != "" || e.Status != http.StatusNotFound && e.Status != http.StatusMethodNotAllowed {
			continue
		}
		if route := (check.UnknownRoute{Request: e.Method + " " + e.Path, Nearest: s.target.spec.Nearest(e.Method, e.Path)}); !slices.Contains(unknown, route) {
			unknown = append(unknown, route)
		}
		if len(unknown) >= mostStrays {
			break
		}
	}
	return unknown
}

func (s *session) Variables() check.Variables {
	env, credentials := s.own.Env(s.target.url), core.CredentialsOf(s.own.Sandbox)
	if s.target.authority != nil {
		maps.Copy(env, s.target.authority.Env())
	}
	v := check.Variables{
		Env:          env,
		Placeholders: map[string]string{"{url}": s.target.url, "{token}": credentials.Token, "{project}": s.own.Project},
		Secrets:      []string{credentials.Token, credentials.AzureAccessKey, credentials.ROSAccessKeySecret, credentials.GREMKey},
	}
	if s.mock != nil {
		v.Placeholders["{api}"], v.Secrets = env["ONCEPLANE_API_URL"], append(v.Secrets, s.mock.Secrets()...)
	}
	return v
}

// The statuses of a ROS stack that is gone, and of one that was left half made.
const (
	deletedStack = "DELETE_COMPLETE"
	failedStack  = "CREATE_FAILED"
)

func (s *session) Remains() (check.Remains, error) {
	if err := s.own.FinishOperations(time.Second); err != nil {
		return nil, err
	}
	statuses, err := s.own.Statuses()
	remains := check.Remains{}
	for id, status := range statuses {
		switch status {
		case deletedStack, objects.Removed:
		case core.Errored, failedStack:
			remains[id] = check.InError
		default:
			remains[id] = check.Sound
		}
	}
	return remains, err
}
