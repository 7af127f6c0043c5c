package proxy

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"
)

// This file has the connections to the upstream. An [http.Transport] would send some requests again by itself.

func (u *Upstream) newTransport(closeConnections bool) http.RoundTripper {
	if closeConnections {
		return freshTransport{u}
	}
	return &pool{upstream: u, idle: make(chan idleConn, mostIdle)}
}

func (u *Upstream) connect(ctx context.Context) (*http.ClientConn, error) {
	return u.transport.NewClientConn(ctx, u.url.Scheme, u.address)
}

// A freshTransport has a new connection for each request, which lasts as long as the request's context.
type freshTransport struct{ upstream *Upstream }

func (f freshTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	conn, err := f.upstream.connect(r.Context())
	if err != nil {
		return nil, err
	}
	context.AfterFunc(r.Context(), func() { _ = conn.Close() })
	return conn.RoundTrip(r)
}

const (
	// longestIdle is far under any server's own limit. A request that met the server's closing of an idle
	// connection would fail, since it is not sent again.
	longestIdle = 100 * time.Millisecond
	mostIdle    = 64
)

// A pool is a transport that uses a connection again if another request follows at once.
//
// Some servers close every connection without saying so. So the pool reuses connections only after it has seen one
// stay open for [longestIdle], and never after it has seen one close sooner.
type pool struct {
	upstream      *Upstream
	idle          chan idleConn
	sawStayOpen   atomic.Bool
	sawEarlyClose atomic.Bool
}

type idleConn struct {
	*http.ClientConn
	closing *time.Timer
}

func (p *pool) RoundTrip(r *http.Request) (*http.Response, error) {
	conn, reused, err := p.take(r.Context())
	if err != nil {
		return nil, err
	}
	response, err := conn.RoundTrip(r)
	if err != nil && reused && r.Context().Err() == nil {
		p.sawEarlyClose.Store(true)
	}
	// After an error many servers close the connection without saying so.
	staysOpen := err == nil && !response.Close && response.StatusCode < http.StatusBadRequest
	context.AfterFunc(r.Context(), func() {
		isFree := conn.InFlight() == 0 && conn.Available() > 0
		if staysOpen && isFree && !p.sawEarlyClose.Load() {
			p.put(conn)
		} else {
			_ = conn.Close()
		}
	})
	return response, err
}

// take returns an idle connection if one can be trusted, and otherwise a new one.
func (p *pool) take(ctx context.Context) (conn *http.ClientConn, reused bool, err error) {
	conn = p.takeIdle()
	if conn != nil {
		return conn, true, nil
	}
	conn, err = p.upstream.connect(ctx)
	return conn, false, err
}

func (p *pool) takeIdle() *http.ClientConn {
	for p.sawStayOpen.Load() && !p.sawEarlyClose.Load() {
		select {
		case conn := <-p.idle:
			if conn.Available() > 0 && conn.closing.Stop() {
				return conn.ClientConn
			}
		default:
			return nil
		}
	}
	return nil
}

// put keeps a connection for [longestIdle]. If no request takes it, the pool learns whether it stayed open.
func (p *pool) put(conn *http.ClientConn) {
	closing := time.AfterFunc(longestIdle, func() {
		if conn.Err() == nil {
			p.sawStayOpen.Store(true)
		} else {
			p.sawEarlyClose.Store(true)
		}
		_ = conn.Close()
	})
	select {
	case p.idle <- idleConn{conn, closing}:
	default:
		closing.Stop()
		_ = conn.Close()
	}
}
