// Command onceplane is a cloud control plane that runs on a laptop and tells you whether your client
// retries safely. It holds flags, signals and output, and no logic.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

type commands struct {
	Serve   serveCommand   `cmd:"" default:"withargs" help:"Run the emulator (the default)."`
	Env     envCommand     `cmd:"" help:"Print the variables with which a client reaches a sandbox."`
	Check   checkCommand   `cmd:"" help:"Test whether a client retries safely."`
	Spec    specCommand    `cmd:"" help:"Print the cloud API's OpenAPI document."`
	Health  healthCommand  `cmd:"" help:"Exit 0 if a server answers."`
	Version versionCommand `cmd:"" help:"Print the version."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	command := kong.Parse(&commands{},
		kong.Name("onceplane"),
		kong.Description("A cloud control plane that runs on a laptop and tells you whether your client retries safely."),
		kong.DefaultEnvars("ONCEPLANE"),
		kong.Exit(func(code int) { os.Exit(min(code, 2)) }), // bad usage is 2, not kong's 80
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	command.FatalIfErrorf(command.Run())
}
