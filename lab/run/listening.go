package run

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/onceplane/onceplane/internal/origins"
	"github.com/onceplane/onceplane/lab/authority"
	"github.com/onceplane/onceplane/lab/forward"
	"github.com/onceplane/onceplane/lab/port"
	"github.com/onceplane/onceplane/lab/userapi"
)

// LongestStall is how long a target lets a request's body bring nothing. A client that has used up its stream
// announces a body and never sends it, and would otherwise cost each run a whole minute.
const LongestStall = 5 * time.Second

// Listening is how a target listens, as --addr, --public-url, --cors-origin and --tls ask.
type Listening struct {
	// PublicURL has no trailing slash. It may be empty.
	PublicURL string
	// CORSOrigins are those whose web pages may call the target.
	CORSOrigins []string
	// APIs are the user's. Ports sets up those of each run, but for what the run's sandbox gives.
	APIs  userapi.APIs
	Ports userapi.PortsConfig
	// Certificate is nil without --tls.
	Certificate *tls.Certificate

	inherited forward.Inherited
}

// NewListening checks the options, and makes the certificate. Call Close when the runs are over.
func NewListening(o *Options, apis userapi.APIs, logger *slog.Logger) (_ *Listening, err error) {
	if err := origins.Validate(o.CORSOrigins); err != nil {
		return nil, err
	}
	l := &Listening{PublicURL: strings.TrimRight(o.PublicURL, "/"), CORSOrigins: o.CORSOrigins}
	l.APIs = apis
	l.inherited = forward.InheritedFrom(o.getenv)
	l.Ports.PublicURL = l.PublicURL
	l.Ports.Config = port.Config{
		AnyHost:          o.PublicURL != "",
		CORSOrigins:      o.CORSOrigins,
		CloseConnections: true,
		LongestStall:     LongestStall,
		Logger:           logger,
	}
	for _, api := range apis {
		if err := checkAPIAddr(cmp.Or(api.Description.Addr, "127.0.0.1:0"), o.Jobs); err != nil {
			return nil, err
		}
	}
	if !o.TLS && !apis.HasHosts() {
		return l, nil
	}
	if l.Ports.Authority, err = authority.New(); err != nil {
		return nil, fmt.Errorf("the temporary certificate authority: %w", err)
	}
	if !o.TLS {
		return l, nil
	}
	if l.Certificate, err = l.Ports.Authority.Issue(o.hosts()...); err != nil {
		return nil, errors.Join(fmt.Errorf("--tls: %w", err), l.Close())
	}
	l.Ports.Certificate = l.Certificate
	return l, nil
}

// getenv returns what --env gives a variable, or else this process's value.
func (o *Options) getenv(name string) string {
	for _, variable := range slices.Backward(o.Env) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return os.Getenv(name)
}

func checkAPIAddr(addr string, jobs int) error {
	_, number, err := net.SplitHostPort(addr)
	switch {
	case err != nil:
		return fmt.Errorf("--addr %q must be HOST:PORT, such as 127.0.0.1:8471", addr)
	case number != "0" && jobs > 1:
		return errors.New("with --upstream or --spec each run needs a port of its own, " +
			"so a fixed port in --addr needs --jobs 1")
	}
	return nil
}

// hosts returns the names by which the command may reach the target. The target refuses flags that are malformed.
func (o *Options) hosts() []string {
	hosts := []string{"localhost", "127.0.0.1", "::1"}
	for _, d := range append([]userapi.Description{{Addr: o.Addr}}, o.Descriptions()...) {
		host, _, _ := net.SplitHostPort(d.Addr)
		hosts = append(hosts, host)
	}
	public, err := url.Parse(o.PublicURL)
	if err != nil {
		return hosts
	}
	return append(hosts, public.Hostname())
}

// Close removes the certificate authority.
func (l *Listening) Close() error { return l.Ports.Authority.Close() }
