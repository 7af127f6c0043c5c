// Command onceplane serves the emulator and checks a client's retries. The package has flags, signals
// and output, and no logic.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
	"github.com/google/uuid"
	completion "github.com/jotaen/kong-completion"
)

type commands struct {
	Serve      serveCommand          `cmd:"" default:"withargs" help:"Run the emulator (the default)."`
	Env        envCommand            `cmd:"" help:"Print the variables with which a client reaches a sandbox."`
	Check      checkCommand          `cmd:"" help:"Test whether a client retries safely."`
	Probe      probeCommand          `cmd:"" help:"Test whether a server handles idempotency keys and ETags correctly."`
	Inspect    inspectCommand        `cmd:"" help:"Show what a mock of an OpenAPI document would do, and which writes a retry can duplicate."`
	Fault      faultCommand          `cmd:"" group:"On a running server" help:"Make the next requests to an operation fail, or list the faults."`
	Journal    journalCommand        `cmd:"" group:"On a running server" help:"List the requests: what the server did, and what the client got."`
	Verdict    verdictCommand        `cmd:"" group:"On a running server" help:"Say whether the requests so far were retried safely."`
	Contract   contractCommand       `cmd:"" group:"On a running server" help:"Report which operations were called, and which requests violated the spec."`
	Ls         lsCommand             `cmd:"" group:"On a running server" help:"Count the resources, or list those of one collection."`
	Advance    advanceCommand        `cmd:"" group:"On a running server" help:"Move a sandbox's clock forward."`
	Reset      resetCommand          `cmd:"" group:"On a running server" help:"Empty a sandbox."`
	State      stateCommand          `cmd:"" group:"On a running server" help:"Save a sandbox to a file, or load one."`
	Spec       specCommand           `cmd:"" help:"Print the cloud API's OpenAPI document."`
	Health     healthCommand         `cmd:"" help:"Exit 0 if a server is up."`
	Completion completion.Completion `cmd:"" help:"Print the code that sets up tab completion in bash, zsh or fish."`
	Version    versionCommand        `cmd:"" help:"Print the version."`
}

// signalEcho is the time in which further signals count as the first. One Ctrl-C may arrive several times: from the
// terminal, and from each program that passes it on, as npx and the npm package do.
const signalEcho = time.Second

func main() {
	uuid.EnableRandPool() // or each id takes a system call
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() { time.AfterFunc(signalEcho, stop) }) // a later signal ends the process at once

	parser := kong.Must(&commands{},
		kong.Name("onceplane"),
		kong.Description("A cloud control plane to run locally, to test SDKs against and to browse. "+
			"Its lab also judges the retries of any client or server."),
		kong.DefaultEnvars("ONCEPLANE"),
		kong.Exit(func(code int) { os.Exit(min(code, 2)) }), // bad usage is 2, not kong's 80
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	completion.Register(parser, completion.WithPredictors(predictors())) // answers and exits if a shell is asking
	command, err := parser.Parse(os.Args[1:])
	parser.FatalIfErrorf(masked(err))
	parser.FatalIfErrorf(masked(trouble(checkUsage(command))))
	parser.FatalIfErrorf(masked(command.Run()))
}
