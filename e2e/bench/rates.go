package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// compare measures the processes in turn, and prints their speeds.
func (o *options) compare(ctx context.Context, w workload, running ...*process) ([]speed, error) {
	speeds, err := o.inTurn(ctx, w, running...)
	if err != nil {
		return nil, err
	}
	fmt.Printf("\n%-24s %18s %14s\n", w.name, "requests a second", "CPU for each")
	for i, p := range running {
		fmt.Printf("%-24s %18.0f %11d µs\n", p.name, speeds[i].perSecond, speeds[i].cpu.Microseconds())
	}
	return speeds, nil
}

// rates compares single requests with the mocks that keep no state.
func (o *options) rates(ctx context.Context) error {
	running, err := launchAll(ctx, o.inMemory(), o.onFile(), o.wireMock(), prism(o.oneOperationSpec(), create))
	if err != nil {
		return err
	}
	defer stopAll(running)
	memory, file, wireMock, prism := running[0], running[1], running[2], running[3]
	// For WireMock, "any" is the one that it knows.
	if err := errors.Join(memory.fill(ctx, smallStore), file.fill(ctx, smallStore), wireMock.fill(ctx, 1)); err != nil {
		return err
	}
	if _, err := prism.measure(ctx, create, o.Warmup/2); err != nil {
		return err
	}
	if _, err := wireMock.measure(ctx, createAndGet, o.Warmup); err != nil {
		return err
	}
	creates, err := o.compare(ctx, create, running...)
	if err != nil {
		return err
	}
	o.noteRate("Keyed creates in memory ÷ Prism on a one-operation spec", creates[0], creates[3], 2)
	o.noteRate("The same on a file", creates[1], creates[3], 1)
	o.noteRate("Keyed creates in memory ÷ WireMock's stub", creates[0], creates[2], 0)
	for _, w := range []workload{get, replay} {
		reads, err := o.compare(ctx, w, memory, file, wireMock)
		if err != nil {
			return err
		}
		o.noteRate("A "+w.name+" in memory ÷ WireMock's stub", reads[0], reads[2], 0.7)
		o.noteRate("The same on a file", reads[1], reads[2], 0)
	}
	return nil
}

// mixed compares whole test cases with the release, and on a file single requests too.
func (o *options) mixed(ctx context.Context) error {
	released := onceplane("the release", o.Released)
	if err := o.pair(ctx, "Whole test cases in memory ÷ the release", 1, testCase, o.inMemory(), released); err != nil {
		return err
	}
	running, err := launchAll(ctx, o.onFile(), o.withFile(released, "the release, file"))
	if err != nil {
		return err
	}
	defer stopAll(running)
	if err := errors.Join(running[0].fill(ctx, smallStore), running[1].fill(ctx, smallStore)); err != nil {
		return err
	}
	for _, w := range []workload{testCase, get, replay, create} {
		speeds, err := o.compare(ctx, w, running...)
		if err != nil {
			return err
		}
		o.noteRate("On a file ÷ the release: "+w.name, speeds[0], speeds[1], 0.8)
	}
	return nil
}

// proxy compares two proxies in front of one server that does no work.
func (o *options) proxy(ctx context.Context) error {
	upstream, err := bare().launch(ctx)
	if err != nil {
		return err
	}
	defer upstream.stop()
	flag := "--upstream=http://" + upstream.addr
	return o.pair(ctx, "The proxy with its journal ÷ a bare `httputil.ReverseProxy`", 0.7, createAndGet,
		o.ownAPI("Onceplane, proxy", flag, create), bare().with("bare proxy", flag))
}

func (o *options) pair(ctx context.Context, name string, target float64, w workload, ours, theirs contender) error {
	running, err := launchAll(ctx, ours, theirs)
	if err != nil {
		return err
	}
	defer stopAll(running)
	speeds, err := o.compare(ctx, w, running...)
	if err == nil {
		o.noteRate(name, speeds[0], speeds[1], target)
	}
	return err
}

// mock compares two mocks of one published spec.
func (o *options) mock(ctx context.Context) error {
	spec := filepath.Join(o.Specs, "hetzner.json")
	if _, err := os.Stat(spec); err != nil {
		fmt.Println("\nThe part mock is skipped: ONCEPLANE_TEST_SPECS names no folder with hetzner.json.")
		return nil
	}
	// Prism leaves out the path of the spec's server.
	contenders := []contender{o.ownAPI("Onceplane, mock", "--spec="+spec, createNetwork("/v1")), prism(spec, createNetwork(""))}
	starts, err := o.compareStarts(ctx, "Start on Hetzner's spec", contenders...)
	if err != nil {
		return err
	}
	o.noteTime("The mock's start ÷ Prism's, on Hetzner's spec", starts[0].millis, starts[1].millis, 10)

	running, err := launchAll(ctx, contenders...)
	if err != nil {
		return err
	}
	defer stopAll(running)
	own := workload{"create of a network", func(c *client) { c.server.create.run(c) }}
	if _, err := running[1].measure(ctx, own, o.Warmup/2); err != nil {
		return err
	}
	creates, err := o.compare(ctx, own, running...)
	if err == nil {
		o.noteRate("The mock's creates ÷ Prism's, on Hetzner's spec", creates[0], creates[1], 5)
	}
	return err
}
