package main

import (
	"context"
	"fmt"
	"time"

	"github.com/onceplane/onceplane/cmd/onceplane/remote"
	"github.com/onceplane/onceplane/handlers/admin"
)

type lsCommand struct {
	Collection string `arg:"" optional:"" predictor:"collection" help:"Such as volumes, or the path of a list in a mock. Without it, each collection is counted."`

	Remote remoteFlags `embed:""`
}

func (c *lsCommand) Run(ctx context.Context) error {
	if c.Collection == "" {
		collections, err := c.Remote.sandbox().Collections(ctx)
		return show(&c.Remote, collections, err, remote.CollectionTable)
	}
	resources, err := c.Remote.sandbox().Resources(ctx, c.Collection)
	return show(&c.Remote, resources, err, remote.ResourceTable)
}

type advanceCommand struct {
	Duration clockStep `arg:"" help:"How far, such as 90s, 25h or 1h30m."`

	Remote remoteFlags `embed:""`
}

func (*advanceCommand) Help() string {
	return "Returns once the operations that fall due have ended. Keys and tokens age too."
}

func (c *advanceCommand) Run(ctx context.Context) error {
	clock, err := c.Remote.sandbox().Advance(ctx, time.Duration(c.Duration))
	return show(&c.Remote, clock, err, func(c admin.Clock) string {
		return "The clock shows " + c.Now.Format(time.RFC3339) + ".\n"
	})
}

// A clockStep is a duration whose error says how to write one.
type clockStep time.Duration

func (j *clockStep) UnmarshalText(text []byte) error {
	by, err := time.ParseDuration(string(text))
	if err != nil || by < 0 {
		return fmt.Errorf("%q is not a time such as 90s, 25h or 1h30m; write days as hours", text)
	}
	*j = clockStep(by)
	return nil
}

type resetCommand struct {
	Delete bool `env:"-" help:"Remove the sandbox itself too, which frees its name."`

	Remote remoteFlags `embed:""`
}

func (*resetCommand) Help() string {
	return "Removes its resources, keys, faults, journal and outbox. Its credentials, clock and settings stay."
}

func (c *resetCommand) Run(ctx context.Context) error {
	if c.Delete {
		return show(&c.Remote, struct{}{}, c.Remote.sandbox().Delete(ctx), saying[struct{}]("The sandbox is deleted."))
	}
	sandbox, err := c.Remote.sandbox().Reset(ctx)
	return show(&c.Remote, sandbox, err, saying[admin.Sandbox]("The sandbox is empty."))
}
