package probe

import (
	"cmp"
	"slices"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/content"
	"github.com/onceplane/onceplane/lab/proxy"
)

// This file recognises webhooks.

// An event is a write that a webhook's sender delivers. Its copies are the same bytes, so that a signature holds.
type event struct {
	id, idName string
	// kind is its type, such as invoice.paid, if it has one. A receiver has other code for each.
	kind string
	// delivery is the first in which it came.
	delivery *proxy.Write
}

var (
	eventIDHeaders   = []string{"webhook-id", "svix-id", "X-GitHub-Delivery", "X-Shopify-Webhook-Id", "ce-id"}
	eventTypeHeaders = []string{"X-GitHub-Event", "X-Shopify-Topic", "ce-type"}
)

// eventOf returns nil if the write is none. With --webhook, any write is one that has an id.
func eventOf(w *proxy.Write, isWebhook bool) *event {
	if w.Request == nil {
		return nil
	}
	header := w.Request.Header
	idHeader := xslices.First(eventIDHeaders, func(name string) bool { return header.Get(name) != "" })
	if idHeader == "" && !isWebhook {
		return nil
	}
	body, _ := content.Parse(header.Get("Content-Type"), w.Request.Plain().Body) // the start of a document is enough
	e := &event{delivery: w}
	switch {
	case idHeader != "":
		e.idName = idHeader
		e.id = header.Get(e.idName)
	case w.Key != "":
		e.idName = w.Operation.KeyName
		e.id = w.Key
	default:
		member := cmp.Or(body.Child("event_id"), body.Child("id")) // beside event_id, id is that of something else
		if member.Text() == "" {
			return nil
		}
		e.idName = member.Name
		e.id = member.Text()
	}
	for _, name := range eventTypeHeaders {
		e.kind += header.Get(name)
	}
	for _, name := range []string{"type", "event_type", "event", "action"} {
		e.kind += body.Child(name).Text()
	}
	return e
}

// typeName may be called on nil.
func (e *event) typeName() string {
	if e == nil {
		return ""
	}
	return e.kind
}

func (e *event) request() request { return request{Request: e.delivery.Request} }

// eventsSoFar may be called while more come.
func (t *trial) eventsSoFar() []*event {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.events)
}

// eventAt returns the event that first came in the request with this seq, or nil.
func (t *trial) eventAt(seq int64) *event {
	return xslices.First(t.events, func(e *event) bool { return e.delivery.Seq() == seq })
}

func (t *trial) hasEvent(id string) bool {
	return slices.ContainsFunc(t.events, func(e *event) bool { return e.id == id })
}

// repeatedEvent returns an id that both runs have sent, or "".
func repeatedEvent(first, second *trial) string {
	for _, e := range second.events {
		if first.hasEvent(e.id) {
			return e.id
		}
	}
	return ""
}
