// Package proxied is the [run.Target] for a server that the user runs: a proxy in this process, with a port for each run.
package proxied

import (
	"context"
	"fmt"
	"maps"

	"github.com/onceplane/onceplane/internal/loopback"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/proxy"
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/userapi"
	"github.com/onceplane/onceplane/lab/wire"
)

// A Target is an upstream. It holds nothing that needs closing.
type Target struct {
	api       *userapi.API
	listening *run.Listening
	budget    *journal.Budget
}

// New takes an API that is an upstream. It makes no connection.
func New(api *userapi.API, listening *run.Listening) *Target {
	return &Target{api: api, listening: listening, budget: journal.NewBudget()}
}

// Advice implements [run.Target].
func (*Target) Advice() run.Advice {
	advice := run.UserAPIAdvice("the proxy")
	advice.TryFirst = "Make it exit 0 against the upstream itself first."
	advice.Reset = "The upstream still has what the first run made. Empty it before each run with --setup, " +
		"which gets its address in $ONCEPLANE_UPSTREAM_URL."
	return advice
}

// Faults implements [run.Target].
func (*Target) Faults() []fault.Row { return proxy.Faults() }

// Operations implements [run.Target].
func (*Target) Operations() []string { return nil }

// Specified implements [run.Target].
func (t *Target) Specified() []*journal.Operation { return t.api.Upstream.Operations }

// Open implements [run.Target].
func (t *Target) Open() (run.Sandbox, error) {
	w := wire.New(t.budget.Open())
	port, err := t.api.OpenProxy(proxy.PortConfig{Config: t.listening.Port, Wire: w})
	if err != nil {
		w.Journal.Close()
		return nil, fmt.Errorf("%w; choose another --addr, or port 0 for a free one", err)
	}
	port.PublicURL = t.listening.PublicURL
	return &sandbox{port: port, wire: w, target: t}, nil
}

type sandbox struct {
	port   *userapi.Port
	wire   *wire.Wire
	target *Target
}

func (s *sandbox) Wire() *wire.Wire                  { return s.wire }
func (s *sandbox) UnknownRoutes() []run.UnknownRoute { return nil }
func (s *sandbox) Failed() <-chan struct{}           { return s.port.Proxy.Failed() }
func (s *sandbox) Intercept(take func(*proxy.Write)) { s.port.Proxy.Intercept(take) }

func (s *sandbox) Arm(spec fault.Spec) (fault.Fault, error) {
	if spec.Kind == fault.ErrorDuring {
		spec.Delay = new(fault.MaxDelay) // the next write ends it, or the end of the run
	}
	return userapi.ArmUpstream(s.wire, spec)
}

func (s *sandbox) Variables() run.Variables {
	url := s.port.URL(loopback.Reachable(s.port.Origin))
	env := map[string]string{"ONCEPLANE_API_URL": url}
	maps.Copy(env, s.target.listening.TrustEnv())
	return run.Variables{
		Env:          env,
		SetupEnv:     []string{"ONCEPLANE_UPSTREAM_URL=" + s.target.api.Upstream.URL()},
		Placeholders: map[string]string{"{api}": url},
		Secrets:      s.port.Secrets(),
	}
}

func (s *sandbox) Remains() (run.Remains, error) {
	remains := run.Remains{}
	for _, ref := range s.port.Proxy.Existing() {
		remains[ref] = run.Sound
	}
	return remains, nil
}

func (s *sandbox) Close(ctx context.Context) error {
	defer s.wire.Journal.Close()
	s.port.Close()
	return s.wire.Faults.Close(ctx)
}
