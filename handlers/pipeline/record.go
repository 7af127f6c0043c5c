package pipeline

import (
	"cmp"
	"log/slog"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/wire"
	"github.com/onceplane/onceplane/resources/core"
)

// This file tells the journal, the log and the metrics what became of a call.

// conclude adds to the entry what the wire cannot see: what the server did.
func (c *Call) conclude(out *wire.Response) {
	e := &c.Entry
	failed := out.Status >= http.StatusBadRequest
	if failed {
		c.Effects = nil // they were undone
	}
	e.Committed = len(c.Effects) > 0
	e.Outcome = cmp.Or(e.Outcome, c.journalOutcome(failed))
	if e.Committed {
		e.Changed = c.changes.Resources
		e.JobIDs = c.changes.Operations
	}
	for _, effect := range c.Effects {
		if costly, ok := costOf(effect); ok {
			e.Effects = append(e.Effects, costly)
		}
	}
	if !c.handled && c.Outcome != idempotency.Replayed {
		e.Reach = max(e.Reach, journal.ReachedWire)
	}
	c.noteInvalid(out.Status)
	if c.faultTookHold && !failed {
		c.finishFault()
	}
}

func (c *Call) journalOutcome(failed bool) journal.Outcome {
	switch c.Outcome {
	case idempotency.Replayed, idempotency.InFlight, idempotency.Mismatch, idempotency.Expired:
		return journal.Outcome(c.Outcome)
	default:
	}
	switch {
	case c.handled && !c.Operation.Writes():
		return journal.Read
	case c.handled && !failed:
		return journal.Executed
	}
	return journal.Rejected
}

// costOf reports false for a write that leaves the same state however often it is repeated.
func costOf(effect core.Effect) (journal.Effect, bool) {
	noun := strings.ReplaceAll(effect.Type, "_", " ")
	switch effect.Verb {
	case core.Created:
		list, id := path.Split(effect.ID) // a mock's ids are paths
		return journal.Effect{Kind: journal.Resource, Noun: noun, ID: id, Scope: strings.TrimSuffix(list, "/")}, true
	case core.Acted, core.Deleted:
		return journal.Effect{Kind: journal.Action, Noun: noun + " action", ID: effect.ID}, true
	case core.Sent:
		return journal.Effect{Kind: journal.Message, Noun: "message", ID: effect.ID}, true
	case core.Charged:
		return journal.Effect{Kind: journal.Charge, Noun: "charge", ID: effect.ID}, true
	case core.Rotated:
		return journal.Effect{Kind: journal.Rotation, Noun: "rotation", ID: effect.ID}, true
	default:
		return journal.Effect{}, false
	}
}

// LogAttrs implements [gateway.Call].
func (c *Call) LogAttrs() (attrs []slog.Attr) {
	if c.Sandbox != nil {
		attrs = append(attrs, slog.String("sandbox", c.Sandbox.ID))
	}
	if c.Operation != nil {
		attrs = append(attrs, slog.String("operation", c.Operation.ID))
	}
	if c.Outcome != "" {
		attrs = append(attrs, slog.String("outcome", string(c.Outcome)))
	}
	if c.Entry.Fault != "" {
		attrs = append(attrs, slog.String("fault", c.Entry.Fault))
	}
	return attrs
}

// observe counts the request in the metrics.
func (c *Call) observe(began time.Time) {
	p := c.pipeline
	if p.Observe != nil {
		status := cmp.Or(c.Entry.SentStatus, c.Entry.Status, http.StatusServiceUnavailable) // the last, if it died unanswered
		outcome := cmp.Or(c.Entry.Outcome, journal.Rejected)
		p.Observe(p.Name, cmp.Or(c.Operation, p.unrouted).ID, string(outcome), status, time.Since(began))
	}
}
