package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

type options struct {
	Only     []string      `default:"start,rates,mixed,proxy,mock,copy" enum:"start,rates,mixed,proxy,mock,copy,scale,scale-file,busy,memory,growth,heavy,plan,tofu" help:"The parts to run."`
	Rounds   int           `default:"5" help:"Measurements of each figure, of which the median is shown."`
	Window   time.Duration `default:"2s" help:"How long one measurement of a rate lasts."`
	Warmup   time.Duration `default:"40s" help:"How long WireMock is loaded before it is measured. Prism gets half of that."`
	Keys     []int         `default:"200000,1000000" help:"Stored keys in the large cases of scale."`
	Binary   string        `type:"existingfile" help:"Measure this build of Onceplane, and build none."`
	Released string        `type:"existingfile" help:"A build of the release. The default is to build it from the history."`
	Specs    string        `env:"ONCEPLANE_TEST_SPECS" help:"A folder with hetzner.json, for the part mock."`

	Bare     string `hidden:"" help:"Serve fixed answers at this address."`
	Upstream string `hidden:"" help:"With --bare, forward to this URL instead."`

	dir     string // for builds, databases and stubs
	summary []figure
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	var o options
	kong.Parse(&o, kong.Name("bench")).FatalIfErrorf(o.run(ctx))
}

func (o *options) run(ctx context.Context) (err error) {
	if o.Bare != "" {
		return serveBare(ctx, o.Bare, o.Upstream)
	}
	if o.Rounds < 1 || o.Window <= 0 || slices.ContainsFunc(o.Keys, func(n int) bool { return n < smallStore }) {
		return fmt.Errorf("--rounds and --window must be positive, and --keys at least %d", smallStore)
	}
	if o.dir, err = os.MkdirTemp("", "onceplane-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(o.dir)
	if err := o.prepare(ctx); err != nil {
		return err
	}
	parts := map[string]func(context.Context) error{
		"start": o.start,
		"rates": o.rates,
		"mixed": o.mixed,
		"proxy": o.proxy,
		"mock":  o.mock,
		"copy": func(ctx context.Context) error {
			return errors.Join(o.copying(ctx, o.inMemory(), "in memory"), o.copying(ctx, o.onFile(), "on a file"))
		},
		"scale":      func(ctx context.Context) error { return o.scale(ctx, o.inMemory()) },
		"scale-file": func(ctx context.Context) error { return o.scale(ctx, o.onFile()) },
		"heavy":      o.heavy,
		"plan":       o.plan,
		"tofu":       o.tofu,
		"busy":       o.busy,
		"memory":     func(ctx context.Context) error { return memory(ctx, o.inMemory()) },
		"growth":     func(ctx context.Context) error { return o.growth(ctx, o.inMemory()) },
	}
	for _, name := range o.Only {
		err = errors.Join(err, parts[name](ctx))
	}
	o.printSummary()
	return err
}

func median(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
