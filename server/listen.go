package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
)

// listen opens the port, and returns the URL at which it answers. It loads the configuration's certificate.
func listen(cfg *Config) (net.Listener, string, error) {
	if cfg.TLSCert != "" {
		loaded, err := tls.LoadX509KeyPair(cfg.TLSCert, cfg.TLSKey)
		if err != nil {
			return nil, "", fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		cfg.Certificate = &loaded
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", cfg.Addr)
	if err != nil {
		return nil, "", fmt.Errorf("%w; choose another --addr, or port 0 for a free one", err)
	}
	host, _, _ := net.SplitHostPort(cfg.Addr)
	bound, port, _ := net.SplitHostPort(listener.Addr().String())
	address := net.JoinHostPort(cmp.Or(host, bound), port)
	if cfg.Certificate == nil {
		return listener, "http://" + address, nil
	}
	// HTTP/1.1 only: a fault that drops one request's connection must not take others with it.
	secure := &tls.Config{Certificates: []tls.Certificate{*cfg.Certificate}, MinVersion: tls.VersionTLS12}
	return tls.NewListener(listener, secure), "https://" + address, nil
}
