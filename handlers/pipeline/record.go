package pipeline

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/internal/lab/journal"
	"github.com/onceplane/onceplane/resources/core"
)

func (c *Call) now() journal.Moment { return journal.Moment{Real: time.Now(), Clock: c.Sandbox.Now()} }

// open starts the call's entry, around what the API has put in it.
func (p *pipeline) open(c *Call) {
	e, r := &c.Entry, c.Request
	c.lab = p.Lab.Of(c.Sandbox)
	e.Operation, e.Started, e.Working = p.unrouted, c.now(), true
	e.RequestID, e.Principal, e.ConnectionReused = c.ID, c.Principal, c.Reused
	e.Method, e.Path, e.Query = journal.Clip(r.Method), journal.Clip(cmp.Or(strings.TrimSuffix(r.URL.Path, "/"), "/")), journal.Clip(r.URL.RawQuery)
	e.Target, e.Collection = journal.Clip(e.Target), journal.Clip(e.Collection)
	e.IfMatch, e.Request = journal.Clip(strings.Join(r.Header["If-Match"], ", ")), journal.NewCapture(r.Header, c.Body)
	defer c.record()
	if c.Operation == nil {
		return
	}
	e.Operation = c.Operation
	switch {
	case c.Operation.Fingerprint != nil:
		e.Fingerprint = c.Operation.Fingerprint(r, c.Body)
	case c.Operation.Class != Read:
		e.Fingerprint = idempotency.Fingerprint(r, c.Body)
	}
	c.identify()
}

// identify notes the key as the idempotency layer will find it, for a request that may never get that far.
func (c *Call) identify() {
	e, dialect := &c.Entry, c.Operation.Dialect
	e.KeyScope = cmp.Or(e.KeyScope, c.Principal)
	if dialect == nil {
		// No rule looks at the key of an operation that takes none, but people want to see it.
		if !e.Operation.TakesKey() {
			e.Key = cmp.Or(e.Key, e.Request.Get("Idempotency-Key"))
		}
		return
	}
	key, narrow, refusal := dialect.Identify(c.Request, c.Body)
	invalid := refusal != nil && refusal.Outcome != idempotency.KeyMissing
	// A key that the API has found is the second, unless it is the one that is wrong.
	if invalid || key.Value != "" && !e.KeyInvalid {
		e.SecondKey, e.SecondKeyName = e.Key, e.KeyName
		e.Key, e.KeyName, e.KeyScope, e.KeyInvalid = journal.Clip(key.Value), "", c.Principal+journal.Clip(narrow), invalid
	}
	if !key.FirstSent.IsZero() {
		e.FirstSent = key.FirstSent.UTC().Format(http.TimeFormat)
	}
}

func (c *Call) record() { c.lab.Journal.Record(&c.Entry) }

// close completes the entry and gives back the fault, before the client can act on what it is sent.
func (c *Call) close(own, sent *answer, how journal.Delivery) {
	if c.lab == nil {
		return
	}
	c.decided(own)
	c.ended(how, sent)
	c.record()
	if c.hit != nil {
		c.hit.Done()
	}
}

// closeAfterPanic enters the 500 with which the gateway answers a panic. Its transaction has been undone.
func (c *Call) closeAfterPanic() {
	if c.Entry.Working {
		failure := &answer{status: http.StatusInternalServerError}
		c.Effects = nil
		c.close(failure, failure, journal.Delivered)
	}
}

// decided notes the server's own answer, which is nil if it has none.
func (c *Call) decided(own *answer) {
	e := &c.Entry
	if own != nil {
		e.Status, e.Response = own.status, journal.NewCapture(own.header, own.body)
	}
	e.Working, e.Committed, e.Outcome = false, len(c.Effects) > 0, cmp.Or(e.Outcome, c.journalOutcome(e.Status))
	for _, effect := range c.Effects {
		if costly, ok := costOf(effect); ok {
			e.Effects = append(e.Effects, costly)
		}
	}
}

func (c *Call) journalOutcome(status int) journal.Outcome {
	switch c.Outcome {
	case idempotency.Replayed, idempotency.InFlight, idempotency.Mismatch, idempotency.Expired:
		return journal.Outcome(c.Outcome)
	default:
	}
	switch {
	case c.handled && c.Operation.Class == Read:
		return journal.Read
	case c.handled && status < http.StatusBadRequest:
		return journal.Executed
	}
	return journal.Rejected
}

// costOf reports false for a write that leaves the same state however often it is repeated.
func costOf(effect core.Effect) (journal.Effect, bool) {
	noun := strings.ReplaceAll(effect.Type, "_", " ")
	switch effect.Verb {
	case core.Created:
		return journal.Effect{Kind: journal.Resource, Noun: noun, ID: effect.ID}, true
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

// ended notes what the client gets, unless the request has ended for it already. Call it before sending,
// so that the client's next request always finds this one ended.
func (c *Call) ended(how journal.Delivery, sent *answer) {
	e := &c.Entry
	if !e.Ended.IsZero() {
		return
	}
	if e.Ended, e.Delivery = c.now(), how; c.Request.Context().Err() != nil {
		e.Delivery = journal.HungUp
	}
	if e.Delivery == journal.HungUp || e.Delivery == journal.Dropped {
		return
	}
	if e.SentStatus = sent.status; sent.status < http.StatusBadRequest {
		return
	}
	seconds, _ := strconv.Atoi(sent.header.Get("Retry-After"))
	e.RetryAfter = time.Duration(seconds) * time.Second
	// The cloud API says so in the body, where a replay has it too. Another API sets Retryable itself.
	var problem struct {
		Retryable bool `json:"retryable"`
	}
	if json.Unmarshal(sent.body, &problem) == nil && problem.Retryable {
		e.Retryable = true
	}
}
