// Package proxy puts the wire in front of a server that the user runs, so that faults, the journal and the verdict
// work on any HTTP API. It forwards to that one origin, and each request once.
package proxy

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/onceplane/onceplane/internal/loopback"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/openapi"
)

// Config names an upstream. Its fields follow the flags.
type Config struct {
	URL         string
	AllowRemote bool
	// CAFile has PEM certificates to trust in place of the system's.
	CAFile string
	// Timeout is how long the upstream may keep a request waiting with no progress. The default is [DefaultTimeout].
	Timeout time.Duration
	infer.Hints
	// Spec, if set, says what would otherwise be inferred.
	Spec *openapi.Spec
	// Label is that of its operations. The default is that of a sole upstream with no name.
	Label journal.Label
	// Dial opens every connection that the proxy makes. The default is a [net.Dialer].
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
}

// DefaultTimeout is that of a [Config] with none.
const DefaultTimeout = 30 * time.Second

// An Upstream is the server behind the proxy. It is safe for concurrent use.
type Upstream struct {
	url       *url.URL
	remote    bool
	address   string // to dial
	timeout   time.Duration
	transport *http.Transport
	api       *infer.API
	spec      *openapi.Spec // may be nil
	known     map[*openapi.Operation]*infer.Declared

	// Operations are the spec's.
	Operations []*journal.Operation
}

// New checks the configuration. It looks up no name and opens no connection.
func New(cfg Config) (*Upstream, error) {
	target, err := parseURL(cfg.URL)
	if err != nil {
		return nil, err
	}
	u := &Upstream{url: target, remote: !loopback.Is(target.Host), timeout: cmp.Or(cfg.Timeout, DefaultTimeout)}
	if u.remote && !cfg.AllowRemote {
		return nil, fmt.Errorf("--upstream: %q is not on this machine. Faults make a client do its work twice, so this could "+
			"make real duplicates and real charges. Use a test account, and add --allow-remote", target.Host)
	}
	if cfg.Timeout < 0 {
		return nil, errors.New("--upstream-timeout cannot be negative")
	}
	if u.api, err = infer.New(cfg.Hints); err != nil {
		return nil, err
	}
	u.api.Label = cmp.Or(cfg.Label, u.api.Label)
	u.useSpec(cfg.Spec)
	host := target.Hostname()
	if !u.remote && net.ParseIP(host) == nil {
		host = "localhost" // a resolver might ask the network for a name under it
	}
	u.address = net.JoinHostPort(host, cmp.Or(target.Port(), defaultPort(target)))
	u.transport = &http.Transport{
		DialContext: cfg.Dial, ForceAttemptHTTP2: true, DisableCompression: true, MaxResponseHeaderBytes: http.DefaultMaxHeaderBytes,
		TLSClientConfig: &tls.Config{ServerName: target.Hostname(), MinVersion: tls.VersionTLS12},
	}
	if cfg.CAFile != "" {
		u.transport.TLSClientConfig.RootCAs, err = loadAuthorities(cfg.CAFile)
	}
	return u, err
}

// parseURL never quotes the text, which may hold a credential.
func parseURL(text string) (*url.URL, error) {
	target, err := url.Parse(strings.TrimRight(strings.TrimSpace(text), "/"))
	switch {
	case err != nil || target.Scheme != "http" && target.Scheme != "https" || target.Hostname() == "":
		return nil, errors.New("--upstream must be an http:// or https:// URL, such as http://127.0.0.1:5000")
	case target.User != nil || target.RawQuery != "" || target.Fragment != "":
		return nil, errors.New("--upstream must have no user, password, query or fragment; the client sends its own credentials")
	}
	return target, nil
}

func loadAuthorities(file string) (*x509.CertPool, error) {
	certificates, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("--upstream-ca: %w", err)
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(certificates) {
		return nil, fmt.Errorf("--upstream-ca: %s has no PEM certificate", file)
	}
	return pool, nil
}

// URL is the upstream's own, with no trailing slash.
func (u *Upstream) URL() string { return u.url.String() }

// APIURL is where a client finds the API, given the scheme and host at which it reaches a [Port].
func (u *Upstream) APIURL(origin string) string { return origin + u.url.EscapedPath() }
