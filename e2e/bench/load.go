package main

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"
)

const connections = 16

// leadIn outlasts an operation, so that a window of creates also pays for ending as many operations.
const leadIn = 1200 * time.Millisecond

// A speed is what one window of steady load showed.
type speed struct {
	perSecond float64
	// cpu is the server's time for each request, or 0 where the system does not tell.
	cpu time.Duration
}

func (p *process) measure(ctx context.Context, w workload, window time.Duration) (speed, error) {
	var answers atomic.Int64
	load, stop := context.WithCancel(ctx)
	defer stop()
	group, load := errgroup.WithContext(load)
	for range connections {
		group.Go(func() error {
			return p.connect(func(c *client) {
				for c.answered = func() { answers.Add(1) }; c.err == nil && load.Err() == nil; {
					w.run(c)
				}
			})
		})
	}
	after := func(wait time.Duration) (now time.Time, answered int64, cpu time.Duration) {
		select {
		case <-time.After(wait):
		case <-load.Done():
		}
		cpu, _ = p.cpu()
		return time.Now(), answers.Load(), cpu
	}
	opened, answeredBefore, cpuBefore := after(leadIn)
	closed, answered, cpu := after(window)
	stop()
	answered -= answeredBefore
	return speed{float64(answered) / closed.Sub(opened).Seconds(), (cpu - cpuBefore) / time.Duration(max(1, answered))}, cmp.Or(group.Wait(), ctx.Err())
}

// inTurn returns each process's median speed. Each round measures them all, so that a slow spell of the machine hits them alike.
func (o *options) inTurn(ctx context.Context, w workload, running ...*process) ([]speed, error) {
	rounds := make([][]speed, len(running))
	for range o.Rounds {
		for i, p := range running {
			if err := p.cacheFile(); err != nil {
				return nil, err
			}
			s, err := p.measure(ctx, w, o.Window)
			if err != nil {
				return nil, err
			}
			rounds[i] = append(rounds[i], s)
		}
	}
	medians := make([]speed, len(running))
	for i, all := range rounds {
		slices.SortFunc(all, func(a, b speed) int { return cmp.Compare(a.perSecond, b.perSecond) })
		medians[i] = all[len(all)/2]
	}
	return medians, nil
}

// fill creates volumes, each under its own key, until the server has n.
func (p *process) fill(ctx context.Context, n int) error {
	added := make([]created, n-len(p.stored))
	group, ctx := errgroup.WithContext(ctx)
	for share := range slices.Chunk(added, len(added)/connections+1) {
		group.Go(func() error {
			return p.connect(func(c *client) {
				for i := 0; i < len(share) && c.err == nil; i++ {
					share[i].key = uuid.NewString()
					share[i].volumeID = c.createVolume(volumes, share[i].key)
					c.err = cmp.Or(c.err, ctx.Err())
				}
			})
		})
	}
	err := group.Wait()
	p.stored = append(p.stored, added...)
	return err
}
