package main

import (
	"context"
	"strings"
	"time"

	"github.com/onceplane/onceplane/lab/check"
	"github.com/onceplane/onceplane/lab/probe"
)

type probeCommand struct {
	Operation  []string      `placeholder:"NAME" help:"Probe only these operations, such as 'POST /orders'."`
	Experiment []string      `placeholder:"NAME" help:"Run only these experiments, such as race."`
	Skip       []string      `placeholder:"NAME" help:"Leave out this experiment or operation."`
	Occurrence int           `placeholder:"N" help:"Probe only the Nth request of each operation."`
	Thorough   bool          `help:"Probe every request, and not only the first of each operation."`
	Quick      bool          `help:"Run each experiment on one operation only."`
	OtherUser  []string      `sep:"none" placeholder:"'HEADER: VALUE'" help:"A second user's credential, for the experiment other-user. Reports mask it."`
	Patience   time.Duration `default:"10s" help:"How long the server may keep refusing a key as still in use."`
	Ignore     []string      `placeholder:"EXPERIMENT[:OPERATION]" help:"Do not fail when this experiment is broken."`
	Strict     bool          `help:"Fail on a warning too."`

	Shared runFlags `embed:""`
}

func (*probeCommand) Help() string {
	var lines []string
	for _, e := range probe.Experiments() {
		lines = append(lines, "  "+e.Name+": "+e.Story)
	}
	return "Runs the command, such as a test suite or a few lines of curl, against your server through a proxy at ONCEPLANE_API_URL. " +
		"Then it runs it again for each write and each experiment, in which the proxy repeats or alters that write:\n\n" +
		strings.Join(lines, "\n") + "\n\nExits 1 if any is broken, 0 if none is and some held, and 2 if it could not judge."
}

func (c *probeCommand) Run(ctx context.Context) error {
	return c.Shared.run(ctx, probe.Probe, check.Options{
		Operations: c.Operation, Faults: c.Experiment, Skip: c.Skip, Occurrence: c.Occurrence, Thorough: c.Thorough, Quick: c.Quick,
		Ignore: c.Ignore, Strict: c.Strict,
		Probe: &check.Probing{Experiments: probe.Experiments(), OtherUser: c.OtherUser, Patience: c.Patience},
	})
}
