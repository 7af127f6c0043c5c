// Package onceplane runs the emulator inside a Go program: the same server as `onceplane serve`. In a test,
// package onceplanetest is shorter.
package onceplane

import (
	_ "embed" // for the spec
	"log/slog"
	"time"

	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/userapi"
	"github.com/onceplane/onceplane/server"
)

//go:embed openapi.yaml
var cloudSpec string

// Spec returns the cloud API's OpenAPI document, in YAML.
func Spec() string { return cloudSpec }

// Config sets up a server. Its zero value is a silent one in memory, on a free loopback port, whose
// operations take no time. Its fields follow the flags of `onceplane serve`, whose defaults differ for Addr
// and OperationDelay.
type Config struct {
	// Addr is the host and port to listen on. Port 0 picks a free one.
	Addr string
	// DB is a SQLite file's path or a postgres:// URL. Empty means memory.
	DB string
	// State is a file from `onceplane state export`. It fills the default sandbox, if that has no resources.
	State string
	// OperationDelay is how long an operation runs in the default sandbox, and in others that do not say.
	OperationDelay time.Duration
	// Logger gets one line a request, at info.
	Logger *slog.Logger
	// PublicURL is the base of absolute URLs, behind a proxy. The default is the request's host.
	PublicURL string
	// CORSOrigins are those whose web pages may call the APIs. The default is the loopback origins.
	CORSOrigins []string
	// AdminToken guards the admin API and the console, and APIToken is the default sandbox's token. The
	// defaults are none and pc_local, unless Addr or PublicURL is not loopback: then both are generated.
	AdminToken, APIToken string
	// WebhookAllow lists, as host:port, the only receivers that a webhook is sent to.
	WebhookAllow []string
	// MaxMemory is the size in bytes past which an in-memory database refuses new writes. The default is 1 GiB.
	MaxMemory int64
	// TLSCert and TLSKey are PEM files. With them the server speaks HTTPS.
	TLSCert, TLSKey string

	// Upstream is the URL of a server to put the faults and the verdict in front of. Each sandbox then has a port
	// for it. It must be on this machine, unless AllowRemote is set.
	Upstream    string
	AllowRemote bool
	// UpstreamCA is a PEM file of the certificates to trust for it. The default is the system's.
	UpstreamCA string
	// UpstreamTimeout is how long it may stay silent. The default is 30 seconds.
	UpstreamTimeout time.Duration
	// Reads and Writes correct which of its operations are which, by name, with * as a wildcard. Keys say where it
	// takes an idempotency key: header:NAME, query:NAME, body:NAME or path:last.
	Reads, Writes, Keys []string
	// IDs say where its responses name what a write made: body:PATH or header:NAME. Idempotent names the operations
	// of which a repeat is harmless.
	IDs, Idempotent []string
	// Spec is the file of an OpenAPI document. It describes the Upstream or, if there is none, is served as a mock.
	// SpecRoot is the folder that its references may not leave, by default its own. Overlays are files that correct it.
	Spec, SpecRoot string
	Overlays       []string
	// APIAddr is where the default sandbox has the upstream or the mock. The default is 127.0.0.1:8471, or a
	// free port if Addr asks for one.
	APIAddr string
}

func (c *Config) settings() server.Settings {
	return server.Settings{
		Addr:           c.Addr,
		DB:             c.DB,
		State:          c.State,
		OperationDelay: c.OperationDelay,
		Logger:         c.Logger,
		PublicURL:      c.PublicURL,
		CORSOrigins:    c.CORSOrigins,
		AdminToken:     c.AdminToken,
		APIToken:       c.APIToken,
		WebhookAllow:   c.WebhookAllow,
		MaxMemory:      server.ByteSize(c.MaxMemory),
		TLSCert:        c.TLSCert,
		TLSKey:         c.TLSKey,
		API: userapi.Description{
			Upstream:        c.Upstream,
			AllowRemote:     c.AllowRemote,
			UpstreamCA:      c.UpstreamCA,
			UpstreamTimeout: c.UpstreamTimeout,
			Spec:            c.Spec,
			Addr:            c.APIAddr,
			Corrections: userapi.Corrections{
				SpecRoot: c.SpecRoot,
				Overlays: c.Overlays,
				Hints:    infer.Hints{Reads: c.Reads, Writes: c.Writes, Keys: c.Keys, IDs: c.IDs, Idempotent: c.Idempotent},
			},
		},
	}
}

// A Server is a running emulator.
type Server struct{ running *server.Server }

// New starts a server, which accepts connections by the time that New returns. Call [Server.Close] to end it.
func New(cfg Config) (*Server, error) {
	running, err := server.New(server.Config{Settings: cfg.settings(), CloudSpec: cloudSpec})
	if err != nil {
		return nil, err
	}
	return &Server{running}, nil
}

// URL is where the server listens, such as http://127.0.0.1:8470.
func (s *Server) URL() string { return s.running.URL }

// APIURL is where the default sandbox's clients reach the upstream or the mock, or empty if there is neither.
func (s *Server) APIURL() string {
	if len(s.running.APIURLs) == 0 {
		return ""
	}
	return s.running.APIURLs[0]
}

// APIToken is the token of the default sandbox, whose project is demo.
func (s *Server) APIToken() string { return s.running.Config.APIToken }

// AdminToken is the token of the admin API and the console, or empty if they need none.
func (s *Server) AdminToken() string { return s.running.Config.AdminToken }

// Close stops accepting, ends the requests that faults hold, waits up to 10 seconds for the others, and
// closes the database. It may be called more than once.
func (s *Server) Close() error { return s.running.Close() }
