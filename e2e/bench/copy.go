package main

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"
)

const copied = 1000

// copying compares a copy of a sandbox with making its resources through the API. They are volumes, which take one
// request each and need no polling.
func (o *options) copying(ctx context.Context, c contender, where string) error {
	p, err := c.launch(ctx)
	if err != nil {
		return err
	}
	defer p.stop()
	var making, copying []float64
	err = p.connect(func(c *client) {
		for range o.Rounds {
			var source, collection string
			making = append(making, millis(func() {
				source, collection = c.newSandbox(`{"operation_delay_ms": 0}`)
				for range copied {
					c.createVolume(collection, uuid.NewString())
				}
				c.get(collection + "?limit=1") // ends the last operation
			}))
			copying = append(copying, millis(func() { _, collection = c.newSandbox(`{"from": "` + source + `"}`) }))
			c.get(fmt.Sprint(collection, "?limit=", copied))
			if n := strings.Count(c.body.String(), `"available"`); n != copied && c.err == nil {
				c.err = fmt.Errorf("a copy has %d volumes, not %d", n, copied)
			}
		}
	})
	if err != nil {
		return err
	}
	o.noteTime("Copying 1,000 volumes "+where+" ÷ making them", median(copying), median(making), 20)
	return nil
}

// newSandbox makes the client one of a new sandbox, and returns that one's id and the path of its volumes.
func (c *client) newSandbox(settings string) (id, collection string) {
	c.send(http.MethodPost, "/_onceplane/sandboxes", "", settings, http.StatusCreated)
	c.token = c.member("token")
	return c.member("id"), "/api/v1/scopes/" + c.member("project_id") + "/volume/volumes"
}

func millis(work func()) float64 {
	began := time.Now()
	work()
	return time.Since(began).Seconds() * 1000
}
