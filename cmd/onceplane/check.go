package main

import (
	"context"

	"github.com/onceplane/onceplane/lab/check"
)

type checkCommand struct {
	Operation  []string `placeholder:"NAME" help:"Check only these operations, such as createVolume."`
	Fault      []string `placeholder:"SCENARIO" help:"Run only these scenarios, such as drop_after."`
	Skip       []string `placeholder:"NAME" help:"Leave out this scenario or operation."`
	Occurrence int      `placeholder:"N" help:"Test only the Nth request of each operation."`
	Thorough   bool     `help:"Run every scenario but stale_read on every request."`
	Quick      bool     `help:"Check only one operation of each retry class, such as those that need a key."`
	Ignore     []string `placeholder:"RULE[:OPERATION]" help:"Do not fail on this rule of the verdict, or on the outcome brittle."`
	Strict     bool     `help:"Also fail if the command gives up. With --upstream, also fail on a possible duplicate or an ignored Retry-After."`
	State      string   `placeholder:"FILE" predictor:"file" help:"Start every run from this saved state."`

	Shared runFlags `embed:""`
}

func (*checkCommand) Help() string {
	return "Runs the command with nothing going wrong (the clean run). Then it runs the command again for each request and each " +
		"way in which that request can go wrong (a scenario).\n\n" +
		"By default the command talks to a private emulator, which it finds through ONCEPLANE_URL, ONCEPLANE_PROJECT and " +
		"ONCEPLANE_TOKEN. With --upstream it talks to your own server, through a proxy at ONCEPLANE_API_URL. " +
		"With --spec alone it talks to a mock of that spec, also at ONCEPLANE_API_URL.\n\n" +
		"Exits 0 if nothing failed, 1 if something did, and 2 if it could not judge."
}

func (c *checkCommand) Run(ctx context.Context) error {
	return c.Shared.run(ctx, check.Check, check.Options{
		Operations: c.Operation, Faults: c.Fault, Skip: c.Skip, Occurrence: c.Occurrence, Thorough: c.Thorough, Quick: c.Quick,
		Ignore: c.Ignore, Strict: c.Strict, State: c.State,
	})
}
