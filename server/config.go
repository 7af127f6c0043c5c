package server

import (
	"cmp"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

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

// Settings are what a user can choose. A field's tags make it a flag of serve, and give the default that it has there.
type Settings struct {
	Addr           string        `default:"127.0.0.1:8470" help:"Host and port to listen on; port 0 picks a free one."`
	DB             string        `name:"db" placeholder:"PATH|URL" help:"A SQLite file or a postgres:// URL. The default is memory."`
	State          string        `placeholder:"FILE" predictor:"file" help:"Fill the default sandbox from a saved state, if it is empty."`
	OperationDelay time.Duration `default:"1s" help:"How long an asynchronous operation takes. With 0 it has ended by the next request."`
	PublicURL      string        `placeholder:"URL" help:"The base URL of links in responses, if a reverse proxy is in front."`
	CORSOrigins    []string      `name:"cors-origin" placeholder:"ORIGIN" help:"Origins whose web pages may call the APIs. The default is loopback."`
	AdminToken     string        `placeholder:"TOKEN" help:"Require this token for the admin API, the console and the metrics."`
	APIToken       string        `name:"api-token" placeholder:"TOKEN" help:"The default sandbox's token. The default is pc_local, or a random one if other machines can reach the server."`
	WebhookAllow   []string      `placeholder:"HOST:PORT" help:"Deliver webhooks to these receivers. Others are only recorded."`
	MaxMemory      ByteSize      `default:"1GiB" help:"Size past which an in-memory database refuses new writes."`
	TLSCert        string        `name:"tls-cert" placeholder:"FILE" help:"Serve HTTPS with this PEM certificate."`
	TLSKey         string        `name:"tls-key" placeholder:"FILE" help:"The certificate's PEM key."`

	API userapi.Description `embed:"" group:"Your own API"`
	// APIs are those of a config file, in its order. API is then not given.
	APIs   []userapi.Description `kong:"-"`
	Logger *slog.Logger          `kong:"-"`
}

// A ByteSize is a flag such as 512MiB or 2GB.
type ByteSize int64

// UnmarshalText refuses a size of 0.
func (b *ByteSize) UnmarshalText(text []byte) error {
	size, err := humanize.ParseBytes(string(text))
	if err != nil || size == 0 || size > math.MaxInt64 {
		return fmt.Errorf("%q is not a size such as 512MiB or 2GB", text)
	}
	*b = ByteSize(size)
	return nil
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
		host, port, err := net.SplitHostPort(target)
		if err != nil || host == "" || port == "" || strings.Contains(target, "/") {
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
