package onceplane

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/onceplane/onceplane/handlers/gateway"
)

// Config sets up a server. Its zero value is a silent one in memory, on a free loopback port, whose
// operations take no time. Each field is the flag of the same name of `onceplane serve`.
type Config struct {
	// Addr is the host and port to listen on. Port 0 picks a free one.
	Addr string
	// DB is a SQLite file's path or a postgres:// URL. Empty means memory.
	DB string
	// OperationDelay is how long an operation runs in the default sandbox, and in others that do not say.
	OperationDelay time.Duration
	// Logger gets one line a request, at info.
	Logger *slog.Logger
	// PublicURL is the base of absolute URLs, behind a proxy. The default is the request's host.
	PublicURL string
	// CORSOrigins may call the cloud API from a browser. The default is the loopback origins.
	CORSOrigins []string
	// AdminToken guards the admin API and the console, and APIToken is the default sandbox's token. The
	// defaults are none and pc_local, unless Addr or PublicURL is not loopback: then both are generated.
	AdminToken, APIToken string
	// WebhookAllow lists the host:port values to which webhooks are really delivered.
	WebhookAllow []string
	// MaxMemory is the size in bytes past which an in-memory database refuses new writes. The default is 1 GiB.
	MaxMemory int64
	// TLSCert and TLSKey are PEM files. With them the server speaks HTTPS.
	TLSCert, TLSKey string
	// CloseConnections, which has no flag, makes every answer say "Connection: close". A client's transport
	// then cannot hide a dropped connection by silently sending the request again.
	CloseConnections bool
}

// localToken is the default sandbox's on a server that is not exposed, unless another is given.
const localToken = "pc_local"

// exposed reports whether other machines may reach the server.
func (c *Config) exposed() bool {
	public, _ := url.Parse(c.PublicURL)
	return !gateway.IsLoopback(c.Addr) || c.PublicURL != "" && !gateway.IsLoopback(public.Host)
}

// complete checks the settings and fills in the defaults.
func (c *Config) complete() error {
	c.Addr = cmp.Or(c.Addr, "127.0.0.1:0")
	c.MaxMemory = cmp.Or(c.MaxMemory, 1<<30)
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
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

func (c *Config) check() error {
	if _, _, err := net.SplitHostPort(c.Addr); err != nil {
		return fmt.Errorf("--addr %q must be HOST:PORT, such as 127.0.0.1:8470", c.Addr)
	}
	if c.PublicURL != "" && !isWebURL(c.PublicURL) {
		return fmt.Errorf("--public-url %q must be an http:// or https:// URL with no query", c.PublicURL)
	}
	for _, origin := range c.CORSOrigins {
		if origin != "*" && (!isWebURL(origin) || strings.Count(origin, "/") != 2) {
			return fmt.Errorf("--cors-origin %q must be * or a scheme and host with no path, such as https://app.example", origin)
		}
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
