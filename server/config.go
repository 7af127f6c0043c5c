package server

import (
	"cmp"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/onceplane/onceplane/internal/loopback"
	"github.com/onceplane/onceplane/internal/origins"
	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/lab/userapi"
)

// Config sets up a server.
type Config struct {
	Settings
	// CloudSpec is onceplane.Spec(). Only the root package can embed that file.
	CloudSpec string
	// CloseConnections makes every response say "Connection: close". A client's transport then cannot hide a
	// dropped connection by silently sending the request again.
	CloseConnections bool
	// Certificate makes the server speak HTTPS with a key that is in no file.
	Certificate *tls.Certificate
	// Middleware, if set, stands in front of the gateway.
	Middleware func(http.Handler) http.Handler
	// ForRuns, if set, stands in for API and APIs. The default sandbox then has no ports for them.
	ForRuns *RunAPIs
}

// RunAPIs are the user's APIs as each run of a check finds them.
type RunAPIs struct {
	APIs  userapi.APIs
	Ports userapi.PortsConfig
}

// Settings are what a user can choose. onceplane.Config documents the fields.
type Settings struct {
	Addr                 string
	DB                   string
	State                string
	OperationDelay       time.Duration
	Logger               *slog.Logger
	PublicURL            string
	CORSOrigins          []string
	AdminToken, APIToken string
	WebhookAllow         []string
	MaxMemory            int64
	TLSCert, TLSKey      string
	API                  userapi.Description
	// APIs are those of a config file, in its order. API is then not given.
	APIs []userapi.Description
}

// localToken is the default sandbox's on a server that is not exposed, unless another is given.
const localToken = "pc_local"

// exposed reports whether other machines may reach the server.
func (c *Settings) exposed() bool {
	public, _ := url.Parse(c.PublicURL)
	return !loopback.Is(c.Addr) || c.PublicURL != "" && !loopback.Is(public.Host)
}

// complete checks the settings and fills in the defaults.
func (c *Settings) complete() error {
	c.Addr = cmp.Or(c.Addr, "127.0.0.1:0")
	c.MaxMemory = cmp.Or(c.MaxMemory, 1<<30)
	c.Logger = secret.Logger(cmp.Or(c.Logger, slog.New(slog.DiscardHandler)))
	c.PublicURL = strings.TrimRight(c.PublicURL, "/")
	if err := c.check(); err != nil {
		return err
	}
	if c.exposed() {
		c.APIToken = cmp.Or(c.APIToken, "pc_"+strings.ToLower(rand.Text()))
		c.AdminToken = cmp.Or(c.AdminToken, "pa_"+strings.ToLower(rand.Text()))
	}
	c.APIToken = cmp.Or(c.APIToken, localToken)
	return nil
}

func (c *Settings) check() error {
	if _, _, err := net.SplitHostPort(c.Addr); err != nil {
		return fmt.Errorf("--addr %q must be HOST:PORT, such as 127.0.0.1:8470", c.Addr)
	}
	if c.PublicURL != "" && !isWebURL(c.PublicURL) {
		return fmt.Errorf("--public-url %q must be an http:// or https:// URL with no query", c.PublicURL)
	}
	if err := origins.Validate(c.CORSOrigins); err != nil {
		return err
	}
	for _, target := range c.WebhookAllow {
		if host, port, err := net.SplitHostPort(target); err != nil || host == "" || port == "" || strings.Contains(target, "/") {
			return fmt.Errorf("--webhook-allow %q must be HOST:PORT, such as 127.0.0.1:9000", target)
		}
	}
	switch {
	case strings.ContainsFunc(c.APIToken+c.AdminToken, func(r rune) bool { return r <= ' ' || r > '~' }):
		return errors.New("--api-token and --admin-token must be printable ASCII without spaces")
	case c.OperationDelay < 0:
		return errors.New("--operation-delay cannot be negative")
	case c.MaxMemory < 0:
		return errors.New("--max-memory cannot be negative")
	case (c.TLSCert == "") != (c.TLSKey == ""):
		return errors.New("--tls-cert and --tls-key go together")
	}
	return nil
}

func isWebURL(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" && u.RawQuery == "" && u.Fragment == ""
}
