package main

import (
	"context"
	"os"

	"github.com/onceplane/onceplane/handlers/admin"
	"github.com/onceplane/onceplane/resources/sandbox"
)

type stateCommand struct {
	Export exportCommand `cmd:"" help:"Print a sandbox's resources, running operations, settings and clock as JSON."`
	Import importCommand `cmd:"" help:"Replace all that a sandbox holds with a saved state."`
}

type exportCommand struct {
	Remote remoteFlags `embed:""`
}

func (c *exportCommand) Run(ctx context.Context) error {
	state, err := c.Remote.sandbox().Export(ctx)
	if err == nil {
		_, err = os.Stdout.Write(state)
	}
	return trouble(err)
}

type importCommand struct {
	File string `arg:"" predictor:"file" help:"The saved state, or - for standard input."`

	Remote remoteFlags `embed:""`
}

func (*importCommand) Help() string {
	return "The sandbox keeps its name and its credentials. " +
		"If the file has a mistake, the error names its line, and nothing changes."
}

func (c *importCommand) Run(ctx context.Context) error {
	state, err := c.read()
	if err != nil {
		return trouble(err)
	}
	sandbox, err := c.Remote.sandbox().Import(ctx, state)
	return show(&c.Remote, sandbox, err, saying[admin.Sandbox]("The state is loaded."))
}

func (c *importCommand) read() ([]byte, error) {
	if c.File == "-" {
		return sandbox.ReadState(os.Stdin)
	}
	return sandbox.ReadStateFile(c.File)
}
