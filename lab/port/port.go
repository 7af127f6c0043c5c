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

	"github.com/onceplane/onceplane/internal/loopback"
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
	// CloseConnections keeps a client's transport from hiding a dropped connection by sending the request again.
	CloseConnections bool
	// LongestStall is how long a request's body may bring nothing. The default is a minute.
	LongestStall time.Duration
	Logger       *slog.Logger
}

// A Port speaks HTTP/1 and HTTP/2. Its handler does the Host check.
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
	cfg.Logger, cfg.AnyHost = cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler)), cfg.AnyHost || !loopback.Is(cfg.Addr)
	p := &Port{Config: cfg, listener: listener, server: &http.Server{
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(cfg.Logger.Handler(), slog.LevelWarn),
		ConnContext:       tracing.ConnContext,
		Protocols:         new(http.Protocols),
	}}
	p.server.Protocols.SetHTTP1(true)
	p.server.Protocols.SetHTTP2(true)
	p.server.Protocols.SetUnencryptedHTTP2(true)
	scheme := "http"
	if cfg.Certificate != nil {
		scheme, p.server.TLSConfig = "https", &tls.Config{Certificates: []tls.Certificate{*cfg.Certificate}, MinVersion: tls.VersionTLS12}
	}
	host, _, _ := net.SplitHostPort(cfg.Addr)
	bound, number, _ := net.SplitHostPort(listener.Addr().String())
	p.Origin, p.Number = scheme+"://"+net.JoinHostPort(cmp.Or(host, bound), number), number
	return p, nil
}

// Serve answers with the handler until the port is closed. It returns at once.
func (p *Port) Serve(handler http.Handler) {
	p.server.Handler = stall.Limit(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if p.CloseConnections && r.ProtoMajor == 1 {
			w.Header().Set("Connection", "close")
		}
		handler.ServeHTTP(w, r)
	}), cmp.Or(p.LongestStall, time.Minute))
	serve := p.server.Serve
	if p.Certificate != nil {
		serve = func(l net.Listener) error { return p.server.ServeTLS(l, "", "") }
	}
	go func() {
		if err := serve(p.listener); !errors.Is(err, http.ErrServerClosed) {
			p.Logger.Error("stopped accepting connections", "error", err)
		}
	}()
}

// Close frees the port, and drops its connections.
func (p *Port) Close() {
	_ = p.server.Close()   // its error is the listener's
	_ = p.listener.Close() // which the server may not have taken over yet
}
