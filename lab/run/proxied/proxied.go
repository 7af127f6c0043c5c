// Package proxied is the [check.Target] for a server that the user runs: a proxy in this process, with a port for each run.
package proxied

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/onceplane/onceplane/internal/loopback"
	"github.com/onceplane/onceplane/lab/check"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/proxy"
	"github.com/onceplane/onceplane/lab/run/authority"
	"github.com/onceplane/onceplane/lab/wire"
)

// A Target is the upstream of one check.
type Target struct {
	upstream  *proxy.Upstream
	port      proxy.PortConfig // of every run, but for its wire
	publicURL string
	budget    *journal.Budget
	authority *authority.Authority // nil without --tls
}

// New checks the options, and makes no connection. Call Close when the check is over.
func New(o *check.Options) (*Target, error) {
	cfg := o.Upstream
	if cfg.Spec = o.Spec; o.Timeout > 0 {
		cfg.Timeout = cmp.Or(cfg.Timeout, min(o.Timeout, proxy.DefaultTimeout))
	}
	upstream, err := proxy.New(cfg)
	if err != nil {
		return nil, err
	}
	t := &Target{upstream: upstream, publicURL: strings.TrimRight(o.PublicURL, "/"), budget: journal.NewBudget()}
	if t.port.Config, err = o.Port(); err != nil {
		return nil, err
	}
	if o.TLS {
		if t.authority, err = authority.New(o.Hosts()...); err != nil {
			return nil, fmt.Errorf("--tls: %w", err)
		}
		t.port.Certificate = &t.authority.Server
	}
	return t, nil
}

// Close removes the certificate authority.
func (t *Target) Close() error {
	if t.authority == nil {
		return nil
	}
	return t.authority.Close()
}

// Faults implements [check.Target].
func (*Target) Faults() []fault.Row { return proxy.Faults() }

// Operations implements [check.Target].
func (*Target) Operations() []string { return nil }

// Specified implements [check.Target].
func (t *Target) Specified() []*journal.Operation { return t.upstream.Operations }

// Open implements [check.Target].
func (t *Target) Open() (check.Sandbox, error) {
	cfg := t.port
	cfg.Wire = wire.New(t.budget.Open())
	port, err := t.upstream.Listen(cfg)
	if err != nil {
		cfg.Wire.Journal.Close()
		return nil, fmt.Errorf("%w; choose another --addr, or port 0 for a free one", err)
	}
	return &sandbox{port, cfg.Wire, t}, nil
}

type sandbox struct {
	port   *proxy.Port
	wire   *wire.Wire
	target *Target
}

func (s *sandbox) Wire() *wire.Wire                    { return s.wire }
func (s *sandbox) UnknownRoutes() []check.UnknownRoute { return nil }
func (s *sandbox) Failed() <-chan struct{}             { return s.port.Failed() }
func (s *sandbox) Intercept(take func(*proxy.Write))   { s.port.Intercept(take) }

func (s *sandbox) Arm(spec fault.Spec) (fault.Fault, error) {
	if spec.Kind == fault.ErrorDuring {
		spec.Delay = new(fault.MaxDelay) // the next write ends it, or the end of the run
	}
	return s.wire.Faults.Arm(spec, proxy.Faults(), nil)
}

func (s *sandbox) Variables() check.Variables {
	t := s.target
	api := t.upstream.APIURL(cmp.Or(t.publicURL, loopback.Reachable(s.port.Origin)))
	env := map[string]string{"ONCEPLANE_API_URL": api}
	if t.authority != nil {
		maps.Copy(env, t.authority.Env())
	}
	return check.Variables{
		Env: env, SetupEnv: []string{"ONCEPLANE_UPSTREAM_URL=" + t.upstream.URL()},
		Placeholders: map[string]string{"{api}": api}, Secrets: s.port.Secrets.Known(),
	}
}

func (s *sandbox) Remains() (check.Remains, error) {
	remains := check.Remains{}
	for _, ref := range s.port.Existing() {
		remains[ref] = check.Sound
	}
	return remains, nil
}

func (s *sandbox) Close(ctx context.Context) error {
	defer s.wire.Journal.Close()
	s.port.Close()
	return s.wire.Faults.Close(ctx)
}
