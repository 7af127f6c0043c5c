package proxy

import (
	"net/http"
	"time"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/wire"
)

// This file has the proxy's part in faults. The wire carries out the rest.

// Faults returns those that can be armed on an upstream: the wire's, and the proxy's own error_during.
func Faults() []fault.Row {
	return append(wire.Rows(), fault.Row{
		Kind:    fault.ErrorDuring,
		Need:    fault.Need{Met: (*journal.Operation).Writes, What: "a write"},
		Status:  http.StatusGatewayTimeout,
		Waits:   true,
		Delay:   time.Second,
		Summary: "Answers with an error at once, and forwards the request after the delay.",
	})
}

// longestHTTP2Hold bounds error_during over HTTP/2, where the client's error ends only when the handler returns.
const longestHTTP2Hold = 2 * time.Second

func (c *call) hitBy(kind fault.Kind) bool {
	return c.exchange.Hit != nil && c.exchange.Hit.Kind == kind
}

// awaitTurn carries out error_during. It holds the request that the fault has hit. The next write releases that
// request, and waits for it.
func (c *call) awaitTurn() error {
	hit := c.exchange.Hit
	switch {
	case c.hitBy(fault.ErrorDuring):
		if c.request.ProtoMajor > 1 {
			hit.Delay = new(min(*hit.Delay, longestHTTP2Hold))
		}
		return c.exchange.Hold()
	case c.entry.Operation.Writes():
		return c.config.Wire.Faults.Committed(c.lifetime, hit)
	}
	return nil
}

// dropNewMember takes out of a request what new_fields added to a response. So a client can send back an object
// as it got it, which an API that had really gained the member would accept.
func (c *call) dropNewMember() {
	if c.hitBy(fault.NewFields) && c.body.inMemory() {
		c.body = spoolOf(wire.WithoutNewMember(c.body.held))
	}
}
