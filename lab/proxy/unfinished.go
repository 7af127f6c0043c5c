package proxy

import (
	"bytes"
	"context"
	"crypto/tls"
	"net"
	"net/http"
)

// This file writes HTTP/1.1 itself, for requests whose timing matters. A transport would choose its own moment.

// tailSize is how much of a request is kept back. A socket takes that much without waiting.
const tailSize = 8 << 10

// An unfinished request has been written to its connection, all but its tail.
type unfinished struct {
	conn net.Conn
	tail []byte
}

// begin opens a connection that lasts as long as the request's context, and writes all but the request's tail.
func (u *Upstream) begin(r *http.Request) (*unfinished, error) {
	var text bytes.Buffer
	if err := r.Write(&text); err != nil {
		return nil, err
	}
	conn, err := u.dial(r.Context())
	if err != nil {
		return nil, err
	}
	head := text.Next(max(0, text.Len()-tailSize))
	if _, err := conn.Write(head); err != nil {
		return nil, err
	}
	return &unfinished{conn: conn, tail: text.Bytes()}, nil
}

func (u *unfinished) finish() error {
	_, err := u.conn.Write(u.tail)
	return err
}

// dial opens a connection for HTTP/1.1, and closes it when ctx ends.
func (u *Upstream) dial(ctx context.Context) (net.Conn, error) {
	dial := u.transport.DialContext
	if dial == nil {
		dial = new(net.Dialer).DialContext
	}
	conn, err := dial(ctx, "tcp", u.address)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	if u.url.Scheme != "https" {
		return conn, nil
	}
	secure := tls.Client(conn, &tls.Config{
		ServerName: u.url.Hostname(),
		RootCAs:    u.transport.TLSClientConfig.RootCAs,
		MinVersion: tls.VersionTLS12,
	})
	return secure, secure.HandshakeContext(ctx)
}
