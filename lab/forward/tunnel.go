package forward

import (
	"bufio"
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"time"
)

// This file ends a CONNECT tunnel in this process, and gives what is inside to the proxy's own server.

const (
	// startTimeout is how long a tunnel may take to say what it speaks, and to shake hands.
	startTimeout = 10 * time.Second
	// tlsHandshake is the first byte of a TLS connection (RFC 8446 §5.1). Some clients tunnel plain HTTP too.
	tlsHandshake = 22
)

func (p *Proxy) openTunnel(w http.ResponseWriter, host string) {
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		http.Error(w, "Onceplane opens a tunnel only over HTTP/1.", http.StatusHTTPVersionNotSupported)
		return
	}
	ctx, cancel := context.WithTimeout(p.tunnels.open, startTimeout)
	defer cancel()
	keep := context.AfterFunc(ctx, func() { _ = conn.Close() })

	inside, err := p.enter(ctx, &tunnel{Conn: conn, reader: buffered.Reader}, host)
	if err != nil {
		p.config.Logger.Warn("a client left its tunnel; it may not trust the temporary authority", "host", host, "error", err)
		return
	}
	if keep() {
		p.tunnels.offer(inside)
	}
}

// enter answers the CONNECT, and returns the connection on which the client's requests come.
func (p *Proxy) enter(ctx context.Context, t *tunnel, host string) (net.Conn, error) {
	if _, err := io.WriteString(t, "HTTP/1.1 200 Connection established\r\n\r\n"); err != nil {
		return nil, err
	}
	first, err := t.reader.Peek(1)
	if err != nil || first[0] != tlsHandshake {
		return t, err
	}
	certificate, err := p.certificateFor(host)
	if err != nil {
		return nil, err
	}
	secured := tls.Server(t, &tls.Config{
		Certificates: []tls.Certificate{*certificate},
		// HTTP/1.1 is preferred, since only there can error_during end its response while the work goes on.
		NextProtos: []string{"http/1.1", "h2"},
		MinVersion: tls.VersionTLS12,
	})
	return secured, secured.HandshakeContext(ctx)
}

func (p *Proxy) certificateFor(host string) (*tls.Certificate, error) {
	certificate, isKnown := p.certificates.Get(host)
	if isKnown {
		return certificate, nil
	}
	certificate, err := p.config.Authority.Issue(host)
	if err == nil {
		p.certificates.Add(host, certificate)
	}
	return certificate, err
}

// A tunnel is a client's connection after its CONNECT. The reader may have the start of what follows that.
type tunnel struct {
	net.Conn
	reader *bufio.Reader
}

func (t *tunnel) Read(p []byte) (int, error) {
	if t.reader.Buffered() > 0 {
		return t.reader.Read(p)
	}
	return t.Conn.Read(p)
}

func isTunnel(conn net.Conn) bool {
	_, isDirect := conn.(*net.TCPConn)
	return !isDirect
}

// tunnels is a [net.Listener] whose connections are the insides of tunnels.
type tunnels struct {
	addr    net.Addr
	entered chan net.Conn
	open    context.Context // ends when it is closed
	end     context.CancelFunc
}

func newTunnels(addr net.Addr) *tunnels {
	t := &tunnels{addr: addr, entered: make(chan net.Conn)}
	t.open, t.end = context.WithCancel(context.Background())
	return t
}

func (t *tunnels) offer(conn net.Conn) {
	select {
	case t.entered <- conn:
	case <-t.open.Done():
		_ = conn.Close()
	}
}

func (t *tunnels) Accept() (net.Conn, error) {
	select {
	case conn := <-t.entered:
		return conn, nil
	case <-t.open.Done():
		return nil, net.ErrClosed
	}
}

func (t *tunnels) Addr() net.Addr { return t.addr }

func (t *tunnels) Close() error {
	t.end()
	return nil
}
