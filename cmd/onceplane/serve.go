package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/onceplane/onceplane"
	"github.com/onceplane/onceplane/server"
)

type serveCommand struct {
	server.Settings `embed:""`

	LogLevel  slog.Level `default:"info" placeholder:"info" help:"One of debug, info, warn and error. Info logs one line a request."`
	LogFormat string     `default:"text" enum:"text,json" help:"Text or json."`

	APIAddr string `name:"api-addr" group:"Your own API" placeholder:"HOST:PORT" help:"Where the default sandbox serves the proxy or the mock. The default is 127.0.0.1:8471."`
	Config  string `name:"config" env:"-" group:"Your own API" placeholder:"FILE" predictor:"file" help:"Serve the APIs of this config file."`
}

func (c *serveCommand) Run(ctx context.Context) error {
	tuneRuntime(ctx, int64(c.MaxMemory))
	c.API.Addr = c.APIAddr
	file, apis, err := readAPIs(c.Config, &c.API)
	if err != nil {
		return trouble(err)
	}
	c.APIs = apis
	c.Logger = c.logger()
	running, err := server.New(server.Config{CloudSpec: onceplane.Spec(), Settings: c.Settings})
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
