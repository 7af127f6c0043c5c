package onceplanetest

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/onceplane/onceplane/lab/fault"
)

// A Kind is a way in which a request goes wrong.
type Kind string

// The kinds of [Fault].
const (
	Reject          Kind = "reject"           // the work never starts; the client gets Status, 503 by default
	DropBefore      Kind = "drop_before"      // the work never starts; the connection closes
	DropAfter       Kind = "drop_after"       // the work commits; the connection closes
	Truncate        Kind = "truncate"         // the work commits; the client gets half of the body
	ErrorAfter      Kind = "error_after"      // the work commits; the client gets Status, 500 by default
	ErrorDuring     Kind = "error_during"     // the client gets Status, 504 by default; the work commits after Delay
	Hold            Kind = "hold"             // the key stays in flight until [Armed.Release], or for Delay
	Interrupt       Kind = "interrupt"        // the request claims its key and dies, which blocks the key for a time
	ProviderTimeout Kind = "provider_timeout" // GREM only: the work is done, and a tool is charged; the client gets 502
	FailOperation   Kind = "fail_operation"   // the request is accepted; its operation fails with Code
	ConcurrentEdit  Kind = "concurrent_edit"  // someone else changes the resource just before the request
	Delay           Kind = "delay"            // the request starts after Delay
	BadGateway      Kind = "bad_gateway"      // the work commits; the client gets 502 with an HTML page
	Unavailable     Kind = "unavailable"      // the work never starts; the client gets 503 with an HTML page and RetryAfter
	ThrottleDate    Kind = "throttle_date"    // the work never starts; the client gets 429 with a date, RetryAfter ahead
	Hang            Kind = "hang"             // the work commits; nothing comes until the client hangs up, or for Delay
	Crash           Kind = "crash"            // Hang with no time limit, for a test that stops its client after [Armed.Await]
	Outage          Kind = "outage"           // the request and its retries get Status, for Delay or 50 attempts
	DropThenOutage  Kind = "drop_then_outage" // DropAfter, and then the retries meet an Outage
	StaleRead       Kind = "stale_read"       // a read of a resource that exists gets 404
	SlowOperations  Kind = "slow_operations"  // the request's operation takes Delay, on the cloud's clock
	ShortPages      Kind = "short_pages"      // a list gives a page of one item
	NewFields       Kind = "new_fields"       // each object of the response gains a member that the spec lacks; * covers reads too
)

// A Fault hits the next requests to an operation. Only Operation and Kind are required.
type Fault struct {
	// Operation is an operationId of any API, such as createVolume, or * for every write.
	Operation string
	Kind      Kind
	// Times is how many requests to hit, 1 by default, after letting Skip go by.
	Times, Skip int

	// Status is what Reject, ErrorAfter and ErrorDuring answer with.
	Status int
	// RetryAfter is rounded up to seconds. The default is one second for a 429 and for Unavailable, and three
	// for ThrottleDate.
	RetryAfter time.Duration
	// Delay is in real time. It is one second by default, five for Hang and the outages, and five minutes for Hold and
	// Crash.
	Delay time.Duration
	// Code is the error code of the operation that FailOperation fails.
	Code string
}

// An Armed is a fault that has been set.
type Armed struct {
	cloud *Cloud
	id    string
}

// Arm sets a fault. One that never fires makes the verdict inconclusive.
func (c *Cloud) Arm(f Fault) Armed {
	c.t.Helper()
	spec := fault.Spec{
		Operation: f.Operation, Kind: fault.Kind(f.Kind), Times: f.Times, Skip: f.Skip, Status: f.Status, Code: f.Code,
	}
	if f.RetryAfter != 0 {
		spec.RetryAfter = new(int(math.Ceil(f.RetryAfter.Seconds())))
	}
	if f.Delay != 0 {
		spec.Delay = &f.Delay
	}
	armed, err := c.sandbox.Arm(spec)
	c.must(err)
	return Armed{c, armed.ID}
}

// patience bounds a wait for something that a broken test will never do.
const patience = 30 * time.Second

// Await blocks until the fault has hit so many requests, and fails the test after 30 seconds.
func (a Armed) Await(hits int) {
	a.cloud.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	f, err := a.cloud.sandbox.Faults.Await(ctx, a.id, hits)
	if errors.Is(err, context.DeadlineExceeded) {
		a.cloud.t.Fatalf("onceplanetest: after %s the %s fault on %s has hit %d requests, not %d",
			patience, f.Kind, f.Operation, f.Hits, hits)
	}
	a.cloud.must(err)
}

// Release lets the requests that the fault holds now go on, and returns when they have run.
func (a Armed) Release() {
	a.cloud.t.Helper()
	_, err := a.cloud.sandbox.Release(context.Background(), a.id)
	a.cloud.must(err)
}
