package main

import (
	"context"

	"github.com/onceplane/onceplane/internal/check"
)

type checkCommand struct {
	Operation  []string `placeholder:"NAME" help:"Check only these operations, such as createVolume."`
	Fault      []string `placeholder:"SCENARIO" help:"Run only these scenarios, such as drop_after."`
	Skip       []string `placeholder:"NAME" help:"Leave out this scenario or operation."`
	Occurrence int      `placeholder:"N" help:"Strike only the Nth request of each operation."`
	Thorough   bool     `help:"Run every scenario but stale_read on every request."`
	Quick      bool     `help:"Check one operation of each retry class."`
	Ignore     []string `placeholder:"RULE[:OPERATION]" help:"Do not fail on this rule of the verdict, or on brittle."`
	Strict     bool     `help:"Fail a run in which the command gave up, or on an upstream may have made a duplicate or ignored Retry-After."`
	State      string   `placeholder:"FILE" predictor:"file" help:"Start every run from this saved state."`

	Shared runFlags `embed:""`
}

func (*checkCommand) Help() string {
	return "Runs the command against an emulator of its own, first with nothing going wrong, then again for each request and each " +
		"way in which that request can go wrong. The command finds the emulator through ONCEPLANE_URL, ONCEPLANE_PROJECT " +
		"and ONCEPLANE_TOKEN. With --upstream it runs against your own server, through a proxy at ONCEPLANE_API_URL. With --spec alone it runs against a mock there.\n\nExits 0 if nothing failed, 1 if something did, and 2 if it could not judge."
}

func (c *checkCommand) Run(ctx context.Context) error {
	return c.Shared.run(ctx, check.Check, check.Options{
		Operations: c.Operation, Faults: c.Fault, Skip: c.Skip, Occurrence: c.Occurrence, Thorough: c.Thorough, Quick: c.Quick,
		Ignore: c.Ignore, Strict: c.Strict, State: c.State,
	})
}
