package main

import (
	"context"

	"github.com/alecthomas/kong"

	"github.com/onceplane/onceplane/lab/check"
)

type checkCommand struct {
	Options check.Options `embed:""`
	Shared  runFlags      `embed:""`
}

func (*checkCommand) Help() string {
	return "Runs the command with nothing going wrong (the clean run). Then it runs the command again for each request " +
		"and each way in which that request can go wrong (a scenario).\n\n" +
		"By default the command talks to a private emulator, which it finds through ONCEPLANE_URL, ONCEPLANE_PROJECT and " +
		"ONCEPLANE_TOKEN. With --upstream it talks to your own server, through a proxy at ONCEPLANE_API_URL. " +
		"With --spec alone it talks to a mock of that spec, also at ONCEPLANE_API_URL.\n\n" +
		"Exits 0 if nothing failed, 1 if something did, and 2 if it could not judge."
}

func (c *checkCommand) Run(ctx context.Context, parsed *kong.Context) error {
	if err := c.Shared.fill(parsed, &c.Options, &c.Options.Options); err != nil {
		return trouble(err)
	}
	method, err := check.New(c.Options)
	if err != nil {
		return trouble(c.Shared.file.Locate(err))
	}
	return c.Shared.run(ctx, method, c.Options.State)
}
