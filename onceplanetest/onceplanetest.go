// Package onceplanetest gives a Go test a cloud of its own, makes that cloud fail on cue, and says whether
// the code under test retried safely.
//
//	cloud := onceplanetest.Start(t)
//	cloud.Arm(onceplanetest.Fault{Operation: "createVolume", Kind: onceplanetest.DropAfter})
//	// … call your client with cloud.URL, cloud.Project and cloud.Token …
//	cloud.RequirePass()
//
// No function returns an error: each ends the test with Fatalf, so call them from the test's goroutine.
// [Cloud.Advance] is the exception, and may be called from any.
package onceplanetest

import (
	"log/slog"
	"net/http"
	"time"

	"github.com/onceplane/onceplane"
	"github.com/onceplane/onceplane/lab/userapi"
	"github.com/onceplane/onceplane/resources/sandbox"
	"github.com/onceplane/onceplane/server"
)

// TB is the part of [testing.TB] that the package uses.
type TB interface {
	Helper()
	Cleanup(func())
	Logf(format string, args ...any)
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// A Cloud is a fresh sandbox on a server of its own, in memory and on a loopback port.
type Cloud struct {
	// URL is the server's, such as http://127.0.0.1:41234. Every API is there, the admin API too.
	URL string
	// Project and Token are for the cloud API. ProjectURL is where its paths start, such as /volume/volumes.
	Project, Token, ProjectURL string
	// APIURL is where a client reaches the [Upstream], or the mock of the [Spec]. It is empty without either.
	APIURL string
	// Env has the variables that `onceplane env` prints, the other APIs' credentials among them.
	Env map[string]string

	t         TB
	sandboxes *sandbox.Manager
	sandbox   *sandbox.Sandbox
}

// An Option is a setting of [Start].
type Option struct {
	sandbox func(*sandbox.Settings)
	api     func(*userapi.Description)
	state   func(*sandbox.Manager) (*sandbox.State, error)
}

// OperationDelay makes operations run for so long. Without it they end before the next read.
func OperationDelay(d time.Duration) Option {
	return Option{sandbox: func(s *sandbox.Settings) { s.OperationDelay = &d }}
}

// Frozen stops the cloud's clock, so that only [Cloud.Advance] moves it.
func Frozen() Option { return Option{sandbox: func(s *sandbox.Settings) { s.Frozen = true }} }

// Quota limits the resources in a collection, such as "instances".
func Quota(collection string, most int) Option {
	return Option{sandbox: func(s *sandbox.Settings) {
		if s.Limits.Quotas == nil {
			s.Limits.Quotas = map[string]int{}
		}
		s.Limits.Quotas[collection] = most
	}}
}

// RateLimit answers 429 once requests come faster than perSecond, after a first burst.
func RateLimit(perSecond float64, burst int) Option {
	return Option{sandbox: func(s *sandbox.Settings) {
		s.Limits.PerSecond = perSecond
		s.Limits.Burst = burst
	}}
}

// Start returns a cloud that ends with the test. Clouds share nothing, so tests may run in parallel.
//
// The server closes each connection after its response. Otherwise Go's transport would itself resend a keyed
// request whose connection drops, and the code under test would never see the fault.
func Start(t TB, options ...Option) *Cloud {
	t.Helper()
	c := &Cloud{t: t}
	logger := slog.New(slog.NewTextHandler(testLog{t}, &slog.HandlerOptions{Level: slog.LevelError}))
	cfg := server.Config{Settings: server.Settings{Logger: logger}, CloudSpec: onceplane.Spec(), CloseConnections: true}
	var settings sandbox.Settings
	for _, option := range options {
		if option.api != nil {
			option.api(&cfg.API)
		}
		if option.sandbox != nil {
			option.sandbox(&settings)
		}
	}
	running, err := server.New(cfg)
	c.must(err)
	t.Cleanup(func() { c.must(running.Close()) })

	c.sandboxes = running.Sandboxes
	for _, option := range options {
		if option.state != nil {
			settings.State, err = option.state(c.sandboxes)
			c.must(err)
		}
	}
	c.sandbox, err = c.sandboxes.Create(settings)
	c.must(err)
	c.URL = running.URL
	c.Project = c.sandbox.Project
	c.Token = c.sandbox.Token
	c.Env = c.sandbox.Env(running.URL)
	c.ProjectURL = c.URL + "/api/v1/scopes/" + c.Project
	c.APIURL = c.Env["ONCEPLANE_API_URL"]
	return c
}

// testLog shows the cause of a 500, which the client is not told.
type testLog struct{ TB }

func (l testLog) Write(line []byte) (int, error) {
	l.Logf("onceplanetest: %s", line)
	return len(line), nil
}

// Client returns an HTTP client that adds the token to its requests to the cloud, and retries nothing.
func (c *Cloud) Client() *http.Client {
	return &http.Client{Transport: bearer{c, &http.Transport{DisableKeepAlives: true}}}
}

type bearer struct {
	cloud *Cloud
	next  http.RoundTripper
}

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Scheme+"://"+r.URL.Host == b.cloud.URL && r.Header.Get("Authorization") == "" {
		r = r.Clone(r.Context())
		r.Header.Set("Authorization", "Bearer "+b.cloud.Token)
	}
	return b.next.RoundTrip(r)
}

// Advance moves the cloud's clock forward, and returns once the operations that fall due have ended. That
// time counts as waited: pass Advance to your client as its sleep function, and its back-off costs nothing.
// Like [time.Sleep], it does nothing for a negative duration.
func (c *Cloud) Advance(by time.Duration) {
	c.t.Helper()
	sandbox := *c.sandbox // a copy, since Advance updates it and a client may sleep in several goroutines
	if err := sandbox.Advance(max(by, 0)); err != nil {
		c.t.Errorf("onceplanetest: %v", err)
	}
}

func (c *Cloud) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatalf("onceplanetest: %v", err)
	}
}
