// Package port is where one sandbox's clients reach an API of the user's, be that the mock or the proxy. Such an API
// needs a port for each sandbox, since no path or credential of it is ours.
package port

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/onceplane/onceplane/internal/inflight"
	"github.com/onceplane/onceplane/internal/loopback"
	"github.com/onceplane/onceplane/internal/origins"
	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/internal/stall"
	"github.com/onceplane/onceplane/internal/tracing"
)

// Config sets up a [Port]. Only Addr is needed.
type Config struct {
	Addr string
	// Certificate makes the port speak HTTPS.
	Certificate *tls.Certificate
	// AnyHost turns off the check that Host is a loopback name. It is off in any case if Addr is not loopback.
	AnyHost bool
	// CORSOrigins are those whose web pages may write. None means the loopback origins.
	CORSOrigins []string
	// CloseConnections keeps a client's transport from hiding a dropped connection by sending the request again.
	CloseConnections bool
	// LongestStall is how long a request's body may bring nothing. The default is a minute.
	LongestStall time.Duration
	Logger       *slog.Logger
}

// A Port speaks HTTP/1 and HTTP/2. It checks no Host: that is left to the handler given to [Port.Serve].
type Port struct {
	// Config has the defaults filled in.
	Config
	// Origin is its scheme, host and port, and Number the port alone.
	Origin, Number string

	listener net.Listener
	server   *http.Server
}

// Open takes the port. Connections wait until [Port.Serve] is called.
func Open(cfg Config) (*Port, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", cfg.Addr)
	if err != nil {
		return nil, err
	}
	cfg.Logger = secret.Logger(cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler)))
	cfg.AnyHost = cfg.AnyHost || !loopback.Is(cfg.Addr)
	cfg.LongestStall = cmp.Or(cfg.LongestStall, time.Minute)

	server := NewServer(cfg.Logger)
	scheme := "http"
	if cfg.Certificate != nil {
		scheme = "https"
		server.TLSConfig = &tls.Config{Certificates: []tls.Certificate{*cfg.Certificate}, MinVersion: tls.VersionTLS12}
	}
	if cfg.Certificate != nil && cfg.CloseConnections {
		// HTTP/1.1 is preferred, since only there can error_during end its response while the work goes on.
		server.TLSConfig.NextProtos = []string{"http/1.1", "h2"}
	}
	host, _, _ := net.SplitHostPort(cfg.Addr)
	boundHost, number, _ := net.SplitHostPort(listener.Addr().String())
	return &Port{
		Config:   cfg,
		Origin:   scheme + "://" + net.JoinHostPort(cmp.Or(host, boundHost), number),
		Number:   number,
		listener: listener,
		server:   server,
	}, nil
}

// NewServer returns a server with a port's limits and protocols, and no handler.
func NewServer(logger *slog.Logger) *http.Server {
	server := &http.Server{
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(logger.Handler(), slog.LevelWarn),
		ConnContext:       tracing.ConnContext,
		Protocols:         new(http.Protocols),
		// A body that waits for room stays with its client, and leaves the connection's window to the others.
		HTTP2: &http.HTTP2Config{MaxReceiveBufferPerStream: 64 << 10, MaxReceiveBufferPerConnection: 4<<20 - 1},
	}
	server.Protocols.SetHTTP1(true)
	server.Protocols.SetHTTP2(true)
	server.Protocols.SetUnencryptedHTTP2(true)
	return server
}

// Serve answers with the handler until the port is closed. It returns at once.
func (p *Port) Serve(handler http.Handler) {
	handler = p.refusingOtherOrigins(handler)
	if p.CloseConnections {
		handler = closingConnections(handler)
	}
	p.server.Handler = inflight.Handler(stall.Limit(handler, p.LongestStall))
	go func() {
		if err := p.accept(); !errors.Is(err, http.ErrServerClosed) {
			p.Logger.Error("stopped accepting connections", "error", err)
		}
	}()
}

// Handler is that of [Port.Serve] with the port's guards and limits, for requests that come another way.
func (p *Port) Handler() http.Handler { return p.server.Handler }

func (p *Port) accept() error {
	if p.Certificate != nil {
		return p.server.ServeTLS(p.listener, "", "")
	}
	return p.server.Serve(p.listener)
}

func (p *Port) refusingOtherOrigins(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := origins.Check(r, p.CORSOrigins); err != nil {
			p.RefusePage(w, err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// RefusePage answers a web page that may not write. It logs the reason too, since the page cannot read it.
func (p *Port) RefusePage(w http.ResponseWriter, reason error) {
	p.Logger.Warn("refused a request", "error", reason)
	http.Error(w, reason.Error(), http.StatusForbidden)
}

// closingConnections ends each HTTP/1 connection after one response.
func closingConnections(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ProtoMajor == 1 {
			w.Header().Set("Connection", "close")
		}
		next.ServeHTTP(w, r)
	})
}

// Drain stops accepting connections, and waits until the running requests have finished or ctx ends.
func (p *Port) Drain(ctx context.Context) error { return p.server.Shutdown(ctx) }

// Close frees the port, and drops its connections.
func (p *Port) Close() {
	_ = p.server.Close()   // its error is the listener's
	_ = p.listener.Close() // which the server may not have taken over yet
}
