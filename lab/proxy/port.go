package proxy

import (
	"cmp"
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/port"
	"github.com/onceplane/onceplane/lab/wire"
)

// PortConfig sets up a [Port]. Only Addr and Wire are needed. With CloseConnections each request gets a new connection
// to the upstream too.
type PortConfig struct {
	port.Config
	Wire *wire.Wire
	// Now is the sandbox's clock.
	Now func() time.Time
	// Throttle is the sandbox's rate limit. It returns how long a request has to wait, or 0.
	Throttle func() time.Duration
	// Secrets, if set, is the masker to teach, in place of one of the port's own.
	Secrets *secret.Masker
	// OnFailure is called when the upstream has failed a request. That request's entry says how.
	OnFailure func()
}

// A Port is one sandbox's way to the upstream.
type Port struct {
	*port.Port
	*infer.Ledger

	config      PortConfig
	upstream    *Upstream
	connections http.RoundTripper // to the upstream
	lifetime    context.Context   // ends when the port closes
	endLifetime context.CancelFunc

	intercept atomic.Pointer[func(*Write)]
}

// Listen opens a port, which accepts connections by the time that Listen returns.
func (u *Upstream) Listen(cfg PortConfig) (*Port, error) {
	opened, err := port.Open(cfg.Config)
	if err != nil {
		return nil, err
	}
	cfg.Config = opened.Config
	p := &Port{Port: opened, Ledger: infer.NewLedger(), config: cfg, upstream: u}
	p.Secrets = cmp.Or(cfg.Secrets, p.Secrets)
	if u.api.Label.Qualifies {
		p.Namespace = u.api.Label.API
	}
	p.connections = u.newTransport(cfg.CloseConnections)
	p.lifetime, p.endLifetime = context.WithCancel(context.Background())
	p.Serve(p)
	return p, nil
}

func (p *Port) markFailed() {
	if p.config.OnFailure != nil {
		p.config.OnFailure()
	}
}

// Close frees the port, and ends the requests that are under way.
func (p *Port) Close() {
	p.endLifetime()
	p.Port.Close()
}
