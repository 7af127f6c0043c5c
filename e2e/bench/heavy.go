package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// heavyCap is the most data, in MiB, that the system lets a server of the heavy part have.
const heavyCap = 1024

// A heavyCase is a load that stays within every limit, and yet could take much memory or time.
type heavyCase struct {
	// name has %d for the size.
	name string
	// size is the large one. The case also runs at a tenth of it.
	size int
	// flags may be nil. With --upstream or --spec, the load can use [heavyServer.apiURL].
	flags []string
	// prepare may be nil. Its CPU time is not counted.
	prepare func(s *heavyServer)
	// load leaves a failure in s.err.
	load func(s *heavyServer, size int)
}

// A heavyServer is a new server under the cap, and a sandbox of it.
type heavyServer struct{ *sandbox }

func (s *heavyServer) apiURL() string { return s.Env["ONCEPLANE_API_URL"] }

type heavyCost struct {
	cpu    time.Duration
	peakMB float64
}

// heavy runs each case at two sizes, and shows that the server stays up and that its cost is in proportion.
func (o *options) heavy(ctx context.Context) error {
	upstream, err := bare().launch(ctx)
	if err != nil {
		return err
	}
	defer upstream.stop()
	upstreamFlag := "--upstream=http://" + upstream.addr
	withSpec, err := o.specCases(upstreamFlag)
	if err != nil {
		return err
	}
	cases := slices.Concat(o.trafficCases(upstreamFlag), withSpec)

	fmt.Printf("\n| Under a cap of %d MiB | CPU at a tenth | CPU | Ratio | Peak at a tenth | Peak | Ratio |\n", heavyCap)
	fmt.Println("|---|---|---|---|---|---|---|")
	for _, c := range cases {
		err = errors.Join(err, o.printHeavy(ctx, c))
	}
	return err
}

func (o *options) printHeavy(ctx context.Context, c heavyCase) error {
	name := fmt.Sprintf(c.name, c.size)
	small, smallErr := o.measureHeavy(ctx, c, c.size/10)
	large, largeErr := o.measureHeavy(ctx, c, c.size)
	if err := errors.Join(smallErr, largeErr); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	fmt.Printf("| %s | %d ms | %d ms | %.1f | %.0f MB | %.0f MB | %.1f |\n", name,
		small.cpu.Milliseconds(), large.cpu.Milliseconds(), large.cpu.Seconds()/small.cpu.Seconds(),
		small.peakMB, large.peakMB, large.peakMB/small.peakMB)
	return nil
}

func (o *options) measureHeavy(ctx context.Context, c heavyCase, size int) (heavyCost, error) {
	flags := append([]string{"--max-memory=1GiB"}, c.flags...)
	if c.flags != nil {
		flags = append(flags, "--api-addr=127.0.0.1:0")
	}
	p, err := o.inMemory().with("Onceplane", flags...).capped(heavyCap).launch(ctx)
	if err != nil {
		return heavyCost{}, err
	}
	defer p.stop()
	s := &heavyServer{p.newSandbox(ctx, `{"operation_delay_ms": 0}`)}
	if c.prepare != nil {
		c.prepare(s)
	}
	before, beforeErr := p.cpu()
	c.load(s, size)
	s.send(http.MethodGet, "/_onceplane/health", "", "")
	after, afterErr := p.cpu()
	peak, peakErr := p.peakMB()
	return heavyCost{after - before, peak}, errors.Join(s.err, beforeErr, afterErr, peakErr)
}
