package main

import (
	"context"
	"errors"
	"time"

	"github.com/onceplane/onceplane/cmd/onceplane/remote"
	"github.com/onceplane/onceplane/handlers/admin"
)

type faultCommand struct {
	Operation string `arg:"" optional:"" predictor:"operation" help:"An operation such as createVolume, or '*' for every write."`
	Kind      string `arg:"" optional:"" predictor:"kind" help:"What goes wrong, such as drop_after, error_after, reject or hold."`

	Times      *int           `env:"-" placeholder:"N" help:"How many requests to hit. The default is 1."`
	Skip       int            `env:"-" placeholder:"N" help:"How many requests to let through first."`
	Status     int            `env:"-" placeholder:"CODE" help:"The status of an injected error."`
	RetryAfter *int           `env:"-" placeholder:"SECONDS" help:"The Retry-After of an injected error."`
	Delay      *time.Duration `env:"-" placeholder:"2s" help:"How long a slow fault lasts."`
	Code       string         `env:"-" placeholder:"CODE" help:"The error code of a failed operation."`
	Release    bool           `env:"-" help:"Let all requests that a fault holds continue."`
	Clear      bool           `env:"-" help:"Remove all faults."`

	Remote remoteFlags `embed:""`
}

func (*faultCommand) Help() string {
	return "Makes the next requests to an operation go wrong, as in:\n\n" +
		"  onceplane fault createVolume drop_after --times 2\n\n" +
		"With no arguments it lists the faults, and how often each has hit."
}

func (c *faultCommand) Validate() error {
	hasSettings := c.Times != nil || c.Skip != 0 || c.Status != 0 || c.RetryAfter != nil || c.Delay != nil || c.Code != ""
	switch {
	case c.Kind == "" && (c.Operation != "" || hasSettings):
		return errors.New("name an operation and a kind of fault, as in: onceplane fault createVolume drop_after")
	case c.Kind != "" && (c.Release || c.Clear):
		return errors.New("--release and --clear work on all faults, and take no arguments")
	case c.Times != nil && *c.Times < 1:
		return errors.New("--times must be at least 1")
	}
	return nil
}

func (c *faultCommand) Run(ctx context.Context) error {
	if c.Kind == "" {
		faults, err := c.list(ctx)
		return show(&c.Remote, faults, err, remote.FaultTable)
	}
	fault := admin.FaultCreate{
		Operation: c.Operation, Kind: c.Kind, Skip: c.Skip, Status: c.Status, RetryAfter: c.RetryAfter, Code: c.Code,
	}
	if c.Times != nil {
		fault.Times = *c.Times
	}
	if c.Delay != nil {
		fault.DelayMs = new(c.Delay.Milliseconds())
	}
	armed, err := c.Remote.sandbox().Arm(ctx, fault)
	return show(&c.Remote, armed, err, func(f admin.Fault) string {
		return remote.FaultTable(admin.FaultList{Items: []admin.Fault{f}})
	})
}

// list returns the faults as --release and --clear leave them.
func (c *faultCommand) list(ctx context.Context) (admin.FaultList, error) {
	sandbox := c.Remote.sandbox()
	faults, err := sandbox.Faults(ctx)
	if err != nil || !c.Release && !c.Clear {
		return faults, err
	}
	for _, f := range faults.Items {
		if c.Release && f.Held > 0 {
			err = errors.Join(err, sandbox.Release(ctx, f.ID))
		}
		if c.Clear {
			err = errors.Join(err, sandbox.Disarm(ctx, f.ID))
		}
	}
	if err != nil {
		return faults, err
	}
	return sandbox.Faults(ctx)
}
