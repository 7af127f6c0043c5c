package proxy

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"
)

// This file has the connections to the upstream. An [http.Transport] would send some requests again by itself.

// once is a transport with a new connection for each request, which lasts as long as the request's context.
type once struct{ *Upstream }

func (o once) RoundTrip(r *http.Request) (*http.Response, error) {
	conn, err := o.transport.NewClientConn(r.Context(), o.url.Scheme, o.address)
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
// Some servers close every connection without saying so. So it does that only after a connection has been seen to stay
// open for [longestIdle], and never after one has closed sooner.
type pool struct {
	*Upstream
	idle           chan idleConn
	stayed, closed atomic.Bool
}

type idleConn struct {
	*http.ClientConn
	closing *time.Timer
}

func (p *pool) RoundTrip(r *http.Request) (*http.Response, error) {
	conn := p.take()
	used := conn != nil
	if !used {
		var err error
		if conn, err = p.transport.NewClientConn(r.Context(), p.url.Scheme, p.address); err != nil {
			return nil, err
		}
	}
	response, err := conn.RoundTrip(r)
	if err != nil && used && r.Context().Err() == nil {
		p.closed.Store(true)
	}
	// After an error many servers close the connection without saying so.
	sound := err == nil && !response.Close && response.StatusCode < http.StatusBadRequest
	context.AfterFunc(r.Context(), func() {
		if sound && conn.InFlight() == 0 && conn.Available() > 0 && !p.closed.Load() {
			p.put(conn)
		} else {
			_ = conn.Close()
		}
	})
	return response, err
}

// take returns nil if no connection can be used again.
func (p *pool) take() *http.ClientConn {
	for p.stayed.Load() && !p.closed.Load() {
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

func (p *pool) put(conn *http.ClientConn) {
	closing := time.AfterFunc(longestIdle, func() {
		if conn.Err() == nil {
			p.stayed.Store(true)
		} else {
			p.closed.Store(true)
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
