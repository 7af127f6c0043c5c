package main

import (
	"context"
	"fmt"
	"time"
)

// smallStore is the number of stored keys that the large case is compared with.
const smallStore = 10_000

// start measures the time to a first answer, and the memory two seconds later.
func (o *options) start(ctx context.Context, c *contenders) error {
	fmt.Printf("\n%-20s %14s %12s %10s\n", "Start", "first answer", "of Prism's", "idle")
	var prism float64
	for _, each := range []contender{c.prism, c.wiremock, c.memory, c.file} {
		var millis, megabytes []float64
		for range o.Rounds {
			p, err := each.launch(ctx)
			if err != nil {
				return err
			}
			time.Sleep(2 * time.Second)
			resident, err := p.residentMB(ctx)
			if p.stop(); err != nil {
				return err
			}
			millis, megabytes = append(millis, p.startup.Seconds()*1000), append(megabytes, resident)
		}
		if prism == 0 {
			prism = median(millis)
		}
		fmt.Printf("%-20s %11.0f ms %12s %7.0f MB\n", each.name, median(millis), fmt.Sprintf("1/%.1f", prism/median(millis)), median(megabytes))
	}
	return nil
}

// rates measures all servers in turn in each round, so that a slow spell of the machine hits them alike.
func (o *options) rates(ctx context.Context, c *contenders) error {
	var running []*process
	for _, each := range []contender{c.prism, c.wiremock, c.bare, c.memory, c.file} {
		p, err := each.launch(ctx)
		if err != nil {
			return err
		}
		defer p.stop()
		running = append(running, p)
	}
	// The others keep no state, so for them "any" is the one that they know.
	for _, ours := range running[3:] {
		if err := ours.fill(ctx, smallStore); err != nil {
			return err
		}
	}
	for _, compiling := range running[:2] {
		for _, w := range []workload{getOne, create} {
			if _, err := compiling.rate(ctx, w, o.Warmup/2); err != nil {
				return err
			}
		}
	}
	for _, w := range []workload{create, replayOne, replayAny, getOne, getAny} {
		rates, err := o.inTurn(ctx, w, running...)
		if err != nil {
			return err
		}
		fmt.Printf("\n%-20s %10s %10s %12s %12s\n", w.name, "a second", "× Prism", "× WireMock", "× bare chi")
		for i, p := range running {
			fmt.Printf("%-20s %10.0f %10.2f %12.2f %12.2f\n", p.name, rates[i], rates[i]/rates[0], rates[i]/rates[1], rates[i]/rates[2])
		}
	}
	return nil
}

// inTurn returns each process's median rate.
func (o *options) inTurn(ctx context.Context, w workload, running ...*process) ([]float64, error) {
	rounds := make([][]float64, len(running))
	for range o.Rounds {
		for i, p := range running {
			if err := p.cacheFile(); err != nil {
				return nil, err
			}
			rate, err := p.rate(ctx, w, o.Window)
			if err != nil {
				return nil, err
			}
			rounds[i] = append(rounds[i], rate)
		}
	}
	medians := make([]float64, len(running))
	for i := range rounds {
		medians[i] = median(rounds[i])
	}
	return medians, nil
}

// scale takes more than one size, since a cost need not rise steadily with it.
func (o *options) scale(ctx context.Context, c contender) error {
	for _, keys := range o.Keys {
		if err := o.scaleTo(ctx, c, keys); err != nil {
			return err
		}
	}
	return nil
}

// scaleTo compares a server with many stored keys, each with its volume and operation, with one that has few.
func (o *options) scaleTo(ctx context.Context, c contender, keys int) error {
	large, err := c.filled(ctx, keys)
	if err != nil {
		return err
	}
	defer large.stop()
	// Creates come last and each round has a new small server, since they add to what is stored.
	workloads, once := []workload{replayAny, list, create}, options{Rounds: 1, Window: o.Window}
	few, many := make([][]float64, len(workloads)), make([][]float64, len(workloads))
	for range o.Rounds {
		small, err := c.filled(ctx, smallStore)
		if err != nil {
			return err
		}
		for i, w := range workloads {
			rates, err := once.inTurn(ctx, w, small, large)
			if err != nil {
				small.stop()
				return err
			}
			few[i], many[i] = append(few[i], rates[0]), append(many[i], rates[1])
		}
		small.stop()
	}
	fmt.Printf("\n%-20s %14s %14s %8s\n", c.name, fmt.Sprint(smallStore, " keys"), fmt.Sprint(keys, " keys"), "ratio")
	for i, w := range workloads {
		fmt.Printf("%-20s %14.0f %14.0f %8.2f\n", w.name, median(few[i]), median(many[i]), median(many[i])/median(few[i]))
	}
	return nil
}

func (c contender) filled(ctx context.Context, keys int) (*process, error) {
	p, err := c.launch(ctx)
	if err != nil {
		return nil, err
	}
	if err := p.fill(ctx, keys); err != nil {
		p.stop()
		return nil, err
	}
	return p, nil
}
