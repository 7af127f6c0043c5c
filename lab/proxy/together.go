package proxy

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"sync"
	"time"
)

// This file sends requests whose timing matters. It writes HTTP/1.1 itself, since a transport chooses its own moment.

const (
	// lastPart is how much of a request is kept back until the others are ready. A socket takes that much without waiting.
	lastPart = 8 << 10
	// longestMuster is how long the open connections wait for the rest. A server with one thread may accept only a few.
	longestMuster = 1500 * time.Millisecond
	// timeToAccept lets the server give each connection its thread before the requests come.
	timeToAccept = 20 * time.Millisecond
)

// Together opens a connection for each request, and then writes them all in one go.
func (w *Write) Together(ctx context.Context, label string, requests []*Request) []*Answer {
	answers, ready, released := make([]*Answer, len(requests)), make(chan func()), make(chan struct{})
	transport := timed{w.call.upstream, func(conn net.Conn, last []byte) {
		write := func() { _, _ = conn.Write(last) } // the read fails too
		select {
		case ready <- write:
		case <-released:
			write()
		}
	}}
	var all sync.WaitGroup
	for i, r := range requests {
		all.Go(func() { answers[i] = w.send(ctx, label, r, transport) })
	}
	writes := muster(ctx, ready, len(requests))
	time.Sleep(timeToAccept)
	for _, write := range writes {
		write()
	}
	close(released)
	all.Wait()
	return answers
}

func muster(ctx context.Context, ready <-chan func(), wanted int) (writes []func()) {
	for limit := time.After(longestMuster); len(writes) < wanted; {
		select {
		case write := <-ready:
			writes = append(writes, write)
		case <-limit:
			return writes
		case <-ctx.Done():
			return nil
		}
	}
	return writes
}

// HangUp sends a request, and closes its connection after the pause. It reads no response.
func (w *Write) HangUp(ctx context.Context, label string, r *Request, pause time.Duration) *Answer {
	return w.send(ctx, label, r, hangingUp{w.call.upstream, pause})
}

type hangingUp struct {
	*Upstream
	pause time.Duration
}

func (h hangingUp) RoundTrip(r *http.Request) (*http.Response, error) {
	conn, last, err := h.begin(r)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	if _, err := conn.Write(last); err != nil {
		return nil, err
	}
	time.Sleep(h.pause)
	return nil, context.Canceled
}

// timed is a transport that leaves the last part of a request for finish to write.
type timed struct {
	*Upstream
	finish func(conn net.Conn, last []byte)
}

func (t timed) RoundTrip(r *http.Request) (*http.Response, error) {
	conn, last, err := t.begin(r)
	if err != nil {
		return nil, err
	}
	t.finish(conn, last)
	for responses := bufio.NewReader(conn); ; {
		response, err := http.ReadResponse(responses, r)
		if err != nil || response.StatusCode >= http.StatusOK {
			return response, err
		}
	}
}

// begin opens a connection that lasts as long as the request's context, and writes all but the request's last part.
func (u *Upstream) begin(r *http.Request) (conn net.Conn, last []byte, err error) {
	var text bytes.Buffer
	if err := r.Write(&text); err != nil {
		return nil, nil, err
	}
	dial := u.transport.DialContext
	if dial == nil {
		dial = new(net.Dialer).DialContext
	}
	plain, err := dial(r.Context(), "tcp", u.address)
	if err != nil {
		return nil, nil, err
	}
	context.AfterFunc(r.Context(), func() { _ = plain.Close() })
	if conn = plain; u.url.Scheme == "https" {
		secure := tls.Client(plain, &tls.Config{ServerName: u.url.Hostname(), RootCAs: u.transport.TLSClientConfig.RootCAs, MinVersion: tls.VersionTLS12})
		if conn, err = secure, secure.HandshakeContext(r.Context()); err != nil {
			return nil, nil, err
		}
	}
	_, err = conn.Write(text.Next(max(0, text.Len()-lastPart)))
	return conn, text.Bytes(), err
}
