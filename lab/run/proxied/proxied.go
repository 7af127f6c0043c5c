// Package proxied is the [run.Target] for servers that the user runs: proxies in this process, with ports for each run.
package proxied

import (
	"context"
	"fmt"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/proxy"
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/userapi"
	"github.com/onceplane/onceplane/lab/wire"
)

// A Target is one upstream or several. It holds nothing that needs closing.
type Target struct {
	listening *run.Listening
	budget    *journal.Budget
}

// New needs APIs that are all upstreams. It makes no connection.
func New(listening *run.Listening) *Target {
	return &Target{listening: listening, budget: journal.NewBudget()}
}

// Advice implements [run.Target].
func (t *Target) Advice() run.Advice { return run.UserAPIAdvice(t.listening.APIs) }

// Faults implements [run.Target].
func (*Target) Faults() []fault.Row { return proxy.Faults() }

// Operations implements [run.Target].
func (*Target) Operations() []string { return nil }

// Specified implements [run.Target].
func (t *Target) Specified() []*journal.Operation { return t.listening.APIs.UpstreamOperations() }

// Open implements [run.Target].
func (t *Target) Open() (run.Sandbox, error) {
	cfg := t.listening.Ports
	cfg.Wire = wire.New(t.budget.Open())
	ports, err := t.listening.APIs.Open(cfg)
	if err != nil {
		cfg.Wire.Journal.Close()
		return nil, fmt.Errorf("%w; choose another --addr, or port 0 for a free one", err)
	}
	return &sandbox{Ports: ports, wire: cfg.Wire, listening: t.listening}, nil
}

type sandbox struct {
	*userapi.Ports
	wire      *wire.Wire
	listening *run.Listening
}

func (s *sandbox) Wire() *wire.Wire                         { return s.wire }
func (s *sandbox) UnknownRoutes() []run.UnknownRoute        { return nil }
func (s *sandbox) Arm(spec fault.Spec) (fault.Fault, error) { return run.ArmUpstream(s.wire, spec) }
func (s *sandbox) Variables() run.Variables                 { return s.listening.Variables(s.Ports) }
func (s *sandbox) Remains() (run.Remains, error)            { return run.RemainsAt(s.Ports), nil }

func (s *sandbox) Close(ctx context.Context) error {
	defer s.wire.Journal.Close()
	s.Ports.Close()
	return s.wire.Faults.Close(ctx)
}
