package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"math"
	"os"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/dustin/go-humanize"

	"github.com/onceplane/onceplane"
	"github.com/onceplane/onceplane/internal/loopback"
)

type serveCommand struct {
	Addr           string        `default:"127.0.0.1:8470" help:"Host and port to listen on; port 0 picks a free one."`
	DB             string        `name:"db" placeholder:"PATH|URL" help:"A SQLite file or a postgres:// URL. The default is memory."`
	State          string        `placeholder:"FILE" predictor:"file" help:"Fill the default sandbox from a saved state, if it is empty."`
	OperationDelay time.Duration `default:"1s" help:"How long an asynchronous operation takes. With 0 it has ended by the next request."`
	LogLevel       slog.Level    `default:"info" placeholder:"info" help:"One of debug, info, warn and error. Info logs one line a request."`
	LogFormat      string        `default:"text" enum:"text,json" help:"Text or json."`
	PublicURL      string        `placeholder:"URL" help:"The base URL of links in responses, if a reverse proxy is in front."`
	CORSOrigin     []string      `name:"cors-origin" placeholder:"ORIGIN" help:"Origins that may call the cloud API from a browser. The default is loopback."`
	AdminToken     string        `placeholder:"TOKEN" help:"Require this token for the admin API, the console and the metrics."`
	APIToken       string        `name:"api-token" placeholder:"TOKEN" help:"The default sandbox's token. The default is pc_local, or a random one if other machines can reach the server."`
	WebhookAllow   []string      `placeholder:"HOST:PORT" help:"Deliver webhooks to these receivers. Others are only recorded."`
	MaxMemory      byteSize      `default:"1GiB" help:"Size past which an in-memory database refuses new writes."`
	TLSCert        string        `name:"tls-cert" placeholder:"FILE" help:"Serve HTTPS with this PEM certificate."`
	TLSKey         string        `name:"tls-key" placeholder:"FILE" help:"The certificate's PEM key."`

	Proxy   userAPIFlags `embed:"" group:"Your own API"`
	APIAddr string       `name:"api-addr" group:"Your own API" placeholder:"HOST:PORT" help:"Where the default sandbox serves the proxy or the mock. The default is 127.0.0.1:8471."`
}

func (c *serveCommand) Run(ctx context.Context) error {
	upstream, err := c.Proxy.config()
	if err != nil {
		return err
	}
	tuneRuntime(ctx, int64(c.MaxMemory))
	server, err := onceplane.New(onceplane.Config{
		Addr: c.Addr, DB: c.DB, State: c.State, OperationDelay: c.OperationDelay, Logger: c.logger(), PublicURL: c.PublicURL,
		CORSOrigins: c.CORSOrigin, AdminToken: c.AdminToken, APIToken: c.APIToken, WebhookAllow: c.WebhookAllow,
		MaxMemory: int64(c.MaxMemory), TLSCert: c.TLSCert, TLSKey: c.TLSKey,
		Upstream: upstream.URL, AllowRemote: upstream.AllowRemote, UpstreamCA: upstream.CAFile, UpstreamTimeout: upstream.Timeout,
		Reads: upstream.Reads, Writes: upstream.Writes, Keys: upstream.Keys, APIAddr: c.APIAddr,
		Spec: c.Proxy.Spec, SpecRoot: c.Proxy.Corrections.SpecRoot, Overlays: c.Proxy.Corrections.Overlay,
	})
	if err != nil {
		return err
	}
	fmt.Print(c.greeting(server))
	<-ctx.Done()
	return server.Close()
}

func (c *serveCommand) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: c.LogLevel}
	if c.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, options))
}

// greeting shows a token only if it was not given, since a given one may be meant to stay out of logs.
func (c *serveCommand) greeting(server *onceplane.Server) string {
	base := cmp.Or(strings.TrimRight(c.PublicURL, "/"), loopback.Reachable(server.URL()))
	token, authorization := server.APIToken(), shellescape.Quote("Authorization: Bearer "+server.APIToken())
	switch c.APIToken {
	case "":
	case os.Getenv("ONCEPLANE_API_TOKEN"):
		token, authorization = "as given in ONCEPLANE_API_TOKEN", `"Authorization: Bearer $ONCEPLANE_API_TOKEN"`
	default:
		token, authorization = "as given in --api-token", `'Authorization: Bearer YOUR_TOKEN'`
	}
	more, invitation := "", "Send this twice"
	if server.AdminToken() != c.AdminToken {
		more = "\n  admin    " + server.AdminToken()
	}
	switch {
	case c.Proxy.Upstream != "":
		more += "\n  upstream " + server.APIURL() + " forwards to " + c.Proxy.Upstream
	case c.Proxy.Spec != "":
		more += "\n  mock     " + server.APIURL() + " serves " + c.Proxy.Spec
	}
	if api := server.APIURL(); api != "" {
		invitation = "Point your client at " + api + ". Then `onceplane verdict` judges its requests.\n\nThe built-in cloud runs too. " + invitation
	}
	return fmt.Sprintf(`onceplane listening on %s

  console  %s/
  spec     %s/docs
  project  demo
  token    %s%s

%s, and there is one volume:

  curl %s \
    -H %s -H 'Content-Type: application/json' \
    -H 'Idempotency-Key: first-volume' -d '{"name": "data", "size_gb": 10}'

`, server.URL(), base, base, token, more, invitation, shellescape.Quote(base+"/api/v1/scopes/demo/volume/volumes"), authorization)
}

// A byteSize is a flag such as 512MiB or 2GB.
type byteSize int64

func (b *byteSize) UnmarshalText(text []byte) error {
	size, err := humanize.ParseBytes(string(text))
	if err != nil || size == 0 || size > math.MaxInt64 {
		return fmt.Errorf("%q is not a size such as 512MiB or 2GB", text)
	}
	*b = byteSize(size)
	return nil
}
