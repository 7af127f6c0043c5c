package mock

import (
	"maps"
	"net/http"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/resources/objects"
)

// This file lets a new object's status move by itself.

var (
	endTimes        = []string{"finished", "finished_at", "completed", "completed_at", "ended_at", "end_time"}
	progressMembers = []string{"progress", "percent_complete"}
	errorMembers    = []string{"error", "last_error", "error_message"}
)

// beginLifecycle makes a new object's status say "under way", and returns how it will end. It returns nil if the
// collection has no such status, or if the request has set it and may.
func (x *exchange) beginLifecycle(c *openapi.Collection, given schema.Members) *objects.Ending {
	cycle := c.Lifecycle
	if cycle == nil {
		return nil
	}
	status := c.Item.At(cycle.Member)
	sent, _ := schema.Lookup(given, cycle.Member)
	if sent != nil && sent != "" && (status == nil || !status.ReadOnly || x.MaySend(cycle.Member)) {
		return nil
	}
	set(given, cycle.Member, cycle.Pending)
	done := schema.Members{cycle.Member: cycle.Done}
	for _, p := range properties(c.Item, endTimes) {
		if end, ok := p.Schema.Time(x.tx.Now.Add(x.tx.Sandbox.OperationDelay)); ok {
			given[p.Name] = schema.Absent{}
			done[p.Name] = end
		}
	}
	for _, p := range properties(c.Item, progressMembers) {
		if p.Schema.Fits(schema.Int(100)) {
			given[p.Name] = schema.Int(0)
			done[p.Name] = schema.Int(100)
		}
	}
	failed := maps.Clone(done)
	if cycle.Failed != "" {
		failed[cycle.Member] = cycle.Failed
		cause := refusal.Problem{
			Status: http.StatusInternalServerError, Title: "Injected Failure",
			Detail: "An injected fault made this operation fail.",
		}
		for _, p := range properties(c.Item, errorMembers) {
			failed[p.Name] = x.filler.Fill(p.Schema, schema.Whole{Value: openapi.DescribeError(p.Schema, cause)}, nil)
		}
	}
	return &objects.Ending{Done: schema.Encode(done), Failed: schema.Encode(failed)}
}
