package main

import (
	"context"
	"fmt"
)

// smallStore is the number of stored keys that the large case is compared with.
const smallStore = 10_000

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
	workloads, once := []workload{replay, list, create}, options{Rounds: 1, Window: o.Window}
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
			few[i], many[i] = append(few[i], rates[0].perSecond), append(many[i], rates[1].perSecond)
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
