package main

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"os"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/onceplane/onceplane"
	"github.com/onceplane/onceplane/lab/userapi"
	"github.com/onceplane/onceplane/server"
)

type serveCommand struct {
	Addr           string        `default:"127.0.0.1:8470" help:"Host and port to listen on; port 0 picks a free one."`
	DB             string        `name:"db" placeholder:"PATH|URL" help:"A SQLite file or a postgres:// URL. The default is memory."`
	State          string        `placeholder:"FILE" predictor:"file" help:"Fill the default sandbox from a saved state, if it is empty."`
	OperationDelay time.Duration `default:"1s" help:"How long an asynchronous operation takes. With 0 it has ended by the next request."`
	LogLevel       slog.Level    `default:"info" placeholder:"info" help:"One of debug, info, warn and error. Info logs one line a request."`
	LogFormat      string        `default:"text" enum:"text,json" help:"Text or json."`
	PublicURL      string        `placeholder:"URL" help:"The base URL of links in responses, if a reverse proxy is in front."`
	CORSOrigin     []string      `name:"cors-origin" placeholder:"ORIGIN" help:"Origins whose web pages may call the APIs. The default is loopback."`
	AdminToken     string        `placeholder:"TOKEN" help:"Require this token for the admin API, the console and the metrics."`
	APIToken       string        `name:"api-token" placeholder:"TOKEN" help:"The default sandbox's token. The default is pc_local, or a random one if other machines can reach the server."`
	WebhookAllow   []string      `placeholder:"HOST:PORT" help:"Deliver webhooks to these receivers. Others are only recorded."`
	MaxMemory      byteSize      `default:"1GiB" help:"Size past which an in-memory database refuses new writes."`
	TLSCert        string        `name:"tls-cert" placeholder:"FILE" help:"Serve HTTPS with this PEM certificate."`
	TLSKey         string        `name:"tls-key" placeholder:"FILE" help:"The certificate's PEM key."`

	API     userapi.Description `embed:"" group:"Your own API"`
	APIAddr string              `name:"api-addr" group:"Your own API" placeholder:"HOST:PORT" help:"Where the default sandbox serves the proxy or the mock. The default is 127.0.0.1:8471."`
	Config  string              `name:"config" env:"-" group:"Your own API" placeholder:"FILE" predictor:"file" help:"Serve the APIs of this config file."`
}

func (c *serveCommand) Run(ctx context.Context) error {
	tuneRuntime(ctx, int64(c.MaxMemory))
	c.API.Addr = c.APIAddr
	file, apis, err := readAPIs(c.Config, &c.API)
	if err != nil {
		return trouble(err)
	}
	running, err := server.New(server.Config{CloudSpec: onceplane.Spec(), Settings: server.Settings{
		Addr:           c.Addr,
		DB:             c.DB,
		State:          c.State,
		OperationDelay: c.OperationDelay,
		Logger:         c.logger(),
		PublicURL:      c.PublicURL,
		CORSOrigins:    c.CORSOrigin,
		AdminToken:     c.AdminToken,
		APIToken:       c.APIToken,
		WebhookAllow:   c.WebhookAllow,
		MaxMemory:      int64(c.MaxMemory),
		TLSCert:        c.TLSCert,
		TLSKey:         c.TLSKey,
		API:            c.API,
		APIs:           apis,
	}})
	if err != nil {
		return file.Locate(err)
	}
	fmt.Print(c.greeting(running))
	<-ctx.Done()
	return running.Close()
}

func (c *serveCommand) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: c.LogLevel}
	if c.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, options))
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
