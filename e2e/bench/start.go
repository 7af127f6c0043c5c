package main

import (
	"context"
	"fmt"
	"net/http"
	"time"
)

// A start is the time to a first response, and the resident memory once the server is idle.
type start struct{ millis, megabytes float64 }

// settleTime is how long a server is left alone before its memory is read.
const settleTime = 2 * time.Second

// start compares the start of the built-in API with Prism's on the same spec.
func (o *options) start(ctx context.Context) error {
	starts, err := o.compareStarts(ctx, "Start on the built-in API", o.inMemory(), prism("openapi.yaml", create))
	if err != nil {
		return err
	}
	o.noteTime("Start ÷ Prism's, on the built-in API", starts[0].millis, starts[1].millis, 20)
	o.noteMemory("Memory when idle", starts[0].megabytes, 50)

	p, err := o.inMemory().launch(ctx)
	if err != nil {
		return err
	}
	defer p.stop()
	err = p.connect(func(c *client) {
		for range 1000 {
			c.send(http.MethodPost, "/_onceplane/sandboxes", "", "{}", http.StatusCreated)
		}
	})
	if err != nil {
		return err
	}
	time.Sleep(settleTime)
	resident, err := p.residentMB(ctx)
	if err == nil {
		o.noteMemory("Memory with 1,000 empty sandboxes", resident, 100)
	}
	return err
}

// compareStarts prints and returns each contender's median start.
func (o *options) compareStarts(ctx context.Context, title string, contenders ...contender) (starts []start, _ error) {
	fmt.Printf("\n%-28s %14s %14s\n", title, "first response", "idle")
	for _, each := range contenders {
		var millis, megabytes []float64
		for range o.Rounds {
			p, err := each.launch(ctx)
			if err != nil {
				return nil, err
			}
			time.Sleep(settleTime)
			resident, err := p.residentMB(ctx)
			if p.stop(); err != nil {
				return nil, err
			}
			millis, megabytes = append(millis, p.startup.Seconds()*1000), append(megabytes, resident)
		}
		starts = append(starts, start{median(millis), median(megabytes)})
		fmt.Printf("%-28s %11.0f ms %11.0f MB\n", each.name, median(millis), median(megabytes))
	}
	return starts, nil
}
