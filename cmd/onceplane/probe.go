package main

import (
	"context"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/onceplane/onceplane/lab/probe"
)

type probeCommand struct {
	Options probe.Options `embed:""`
	Shared  runFlags      `embed:""`
}

func (*probeCommand) Help() string {
	var lines []string
	for _, e := range probe.Experiments() {
		lines = append(lines, "  "+e.Name+": "+e.Story)
	}
	return "Runs the command, such as a test suite or a few lines of curl, against your server " +
		"through a proxy at ONCEPLANE_API_URL. " +
		"Then it runs it again for each write and each experiment, in which the proxy repeats or alters that write:\n\n" +
		strings.Join(lines, "\n") + "\n\nExits 1 if any is broken, and 2 if replay, race, " +
		"stale-tag or tag-race is inconclusive, or nothing held."
}

func (c *probeCommand) Run(ctx context.Context, parsed *kong.Context) error {
	if err := c.Shared.fill(parsed, &c.Options, &c.Options.Options); err != nil {
		return trouble(err)
	}
	method, err := probe.New(c.Options)
	if err != nil {
		return trouble(c.Shared.file.Locate(err))
	}
	return c.Shared.run(ctx, method, "")
}
