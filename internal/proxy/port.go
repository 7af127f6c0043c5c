package proxy

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/internal/lab/infer"
	"github.com/onceplane/onceplane/internal/lab/wire"
	"github.com/onceplane/onceplane/internal/stall"
)

// PortConfig sets up a [Port]. Only Addr and Wire are needed.
type PortConfig struct {
	Addr string
	Wire *wire.Wire
	// Certificate makes the port speak HTTPS.
	Certificate *tls.Certificate
	// AnyHost turns off the check that Host is a loopback name. It is off in any case if Addr is not loopback.
	AnyHost bool
	// CloseConnections keeps a client's transport from hiding a dropped connection by sending the request again.
	// Each request then gets a new connection to the upstream too.
	CloseConnections bool
	// LongestStall is how long a request's body may bring nothing. The default is a minute.
	LongestStall time.Duration
	// Now is the sandbox's clock.
	Now func() time.Time
	// Throttle is the sandbox's rate limit. It returns how long a request has to wait, or 0.
	Throttle func() time.Duration
	Logger   *slog.Logger
}

// A Port is one sandbox's way to the upstream. It needs a port of its own, since no path or credential is ours.
type Port struct {
	// Origin is its scheme, host and port.
	Origin string
	*infer.Ledger

	config      PortConfig
	upstream    *Upstream
	connections http.RoundTripper // to the upstream
	server      *http.Server
	listener    net.Listener
	open        context.Context // ends when the port closes
	close       context.CancelFunc
	failed      chan struct{}
	fail        func()

	intercept atomic.Pointer[func(*Write)]
}

// Listen opens a port, which accepts connections by the time that Listen returns.
func (u *Upstream) Listen(cfg PortConfig) (*Port, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", cfg.Addr)
	if err != nil {
		return nil, err
	}
	cfg.Logger, cfg.AnyHost = cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler)), cfg.AnyHost || !gateway.IsLoopback(cfg.Addr)
	p := &Port{Ledger: infer.NewLedger(), config: cfg, upstream: u, listener: listener, failed: make(chan struct{})}
	if p.connections = (once{u}); !cfg.CloseConnections {
		p.connections = &pool{Upstream: u, idle: make(chan idleConn, mostIdle)}
	}
	p.open, p.close = context.WithCancel(context.Background())
	p.fail = sync.OnceFunc(func() { close(p.failed) })
	p.server = &http.Server{
		Handler:           stall.Limit(http.HandlerFunc(p.serve), cmp.Or(cfg.LongestStall, time.Minute)),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(cfg.Logger.Handler(), slog.LevelWarn),
		Protocols:         new(http.Protocols),
	}
	p.server.Protocols.SetHTTP1(true)
	p.server.Protocols.SetHTTP2(true)
	p.server.Protocols.SetUnencryptedHTTP2(true)

	scheme, serve := "http", p.server.Serve
	if cfg.Certificate != nil {
		p.server.TLSConfig = &tls.Config{Certificates: []tls.Certificate{*cfg.Certificate}, MinVersion: tls.VersionTLS12}
		scheme, serve = "https", func(l net.Listener) error { return p.server.ServeTLS(l, "", "") }
	}
	host, _, _ := net.SplitHostPort(cfg.Addr)
	bound, port, _ := net.SplitHostPort(listener.Addr().String())
	p.Origin = scheme + "://" + net.JoinHostPort(cmp.Or(host, bound), port)
	go func() {
		if err := serve(listener); !errors.Is(err, http.ErrServerClosed) {
			cfg.Logger.Error("stopped accepting connections", "error", err)
		}
	}()
	return p, nil
}

// Failed returns a channel that is closed once the upstream has failed a request. That request's entry says how.
func (p *Port) Failed() <-chan struct{} { return p.failed }

// Close frees the port, and ends the requests that are under way.
func (p *Port) Close() {
	p.close()
	_ = p.server.Close()   // its error is the listener's
	_ = p.listener.Close() // which the server may not have taken over yet
}
