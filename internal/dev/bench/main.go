// Command bench measures Onceplane beside Prism, WireMock and a bare chi handler, all on loopback, and
// prints ratios from that one run. Run it from the repository's root; docs/performance.md has the method.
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
	Only   []string      `default:"start,rates,scale" enum:"start,rates,scale,scale-file,busy,memory,growth" help:"The parts to run."`
	Rounds int           `default:"3" help:"Measurements of each figure, of which the median is shown."`
	Window time.Duration `default:"3s" help:"How long one measurement of a rate lasts."`
	Warmup time.Duration `default:"60s" help:"How long Prism and WireMock are loaded before they are measured."`
	Keys   []int         `default:"200000,1000000" help:"Stored keys in the large cases of scale."`
	Binary string        `type:"existingfile" help:"Measure this build of Onceplane, and build none."`
	Bare   string        `hidden:"" help:"Serve the bare chi handler at this address."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	var o options
	kong.Parse(&o, kong.Name("bench")).FatalIfErrorf(o.run(ctx))
}

func (o *options) run(ctx context.Context) error {
	if o.Bare != "" {
		return serveBare(ctx, o.Bare)
	}
	if o.Rounds < 1 || o.Window <= 0 || slices.ContainsFunc(o.Keys, func(n int) bool { return n < smallStore }) {
		return fmt.Errorf("--rounds and --window must be positive, and --keys at least %d", smallStore)
	}
	dir, err := os.MkdirTemp("", "onceplane-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	field, err := prepare(ctx, dir, o.Binary, slices.Contains(o.Only, "start") || slices.Contains(o.Only, "rates"))
	if err != nil {
		return err
	}
	parts := map[string]func() error{
		"start":      func() error { return o.start(ctx, field) },
		"rates":      func() error { return o.rates(ctx, field) },
		"scale":      func() error { return o.scale(ctx, field.memory) },
		"scale-file": func() error { return o.scale(ctx, field.file) },
		"busy":       func() error { return busy(ctx, field) },
		"memory":     func() error { return memory(ctx, field.memory) },
		"growth":     func() error { return o.growth(ctx, field.memory) },
	}
	for _, name := range o.Only {
		err = errors.Join(err, parts[name]())
	}
	return err
}

func median(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
