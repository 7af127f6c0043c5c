package wire

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/lab/journal"
)

// This file writes an exchange into the journal.

func (x *Exchange) record() { x.wire.Journal.Record(x.Entry) }

func (x *Exchange) now() journal.Moment {
	return journal.Moment{Real: time.Now(), Clock: x.Server.Now()}
}

// open starts the entry, around what the server has put in it.
func (x *Exchange) open(w *Wire, client http.ResponseWriter) {
	x.wire = w
	x.client = client
	x.delivery = journal.Delivered
	x.AnswerAsServer(NewResponse(client.Header()))

	e := x.Entry
	r := x.Request
	e.Started = x.now()
	e.Working = true
	e.IfMatch = journal.Clip(strings.Join(r.Header["If-Match"], ", "))
	if e.Request.Headers == nil {
		e.Request = x.capture(r.Header, x.Body) // first, so that its credentials are known
	}
	e.Method = journal.Clip(r.Method)
	e.Path = x.shown(cmp.Or(strings.TrimSuffix(r.URL.Path, "/"), "/"))
	e.Query = x.shown(r.URL.RawQuery)
	e.Target = x.shown(e.Target)
	e.Collection = x.shown(e.Collection)
	op := e.Operation
	switch {
	case e.Fingerprint != "":
	case op.Fingerprint != nil:
		e.Fingerprint = op.Fingerprint(r, x.Body)
	case op.Writes():
		e.Fingerprint = idempotency.Fingerprint(r, x.Body)
	}
	if e.Operation.ID != "" {
		x.noteKey()
	}
	x.record()
}

// shown returns a text as the journal may keep it: clipped, and with no secret.
func (x *Exchange) shown(text string) string {
	text = journal.Clip(text)
	if x.Secrets == nil {
		return text
	}
	return x.Secrets.Hide(text)
}

func (x *Exchange) capture(header http.Header, body []byte) journal.Capture {
	if x.Secrets == nil {
		return journal.NewCapture(header, body)
	}
	return journal.MaskedCapture(x.Secrets, header, body, int64(len(body)))
}

// noteKey notes the key as the key layer will find it, for a request that may never get that far.
func (x *Exchange) noteKey() {
	e := x.Entry
	dialect := x.Entry.Operation.Dialect
	e.KeyScope = cmp.Or(e.KeyScope, e.Principal)
	if dialect == nil {
		// No rule looks at the key of an operation that takes none, but people want to see it.
		if !e.Operation.TakesKey() {
			e.Key = cmp.Or(e.Key, e.Request.Get("Idempotency-Key"))
		}
		return
	}
	key, narrow, refused := dialect.Identify(x.Request, x.Body)
	if e.Operation.UserAPI { // the mock keeps each operation's keys apart, and the real API may not
		narrow = ""
	}
	invalid := refused != nil && refused.Outcome != idempotency.KeyMissing
	// The server may have found a key in another place. The dialect's comes first, unless only the server's is invalid.
	if invalid || key.Value != "" && !e.KeyInvalid {
		e.SecondKey = e.Key
		e.SecondKeyName = e.KeyName
		e.Key = journal.Clip(key.Value)
		e.KeyName = ""
		e.KeyScope = e.Principal + journal.Clip(narrow)
		e.KeyInvalid = invalid
	}
	if !key.FirstSent.IsZero() {
		e.FirstSent = key.FirstSent.UTC().Format(http.TimeFormat)
	}
}

// close completes the entry, and gives back a fault that did not fire.
func (x *Exchange) close() {
	if x.Entry.Working || x.Hit != nil { // a fault may have answered in the server's place
		x.noteDecision()
	}
	x.noteEnd(x.delivery, x.sent)
	x.wire.Journal.Count(x.Entry)
	x.record()
	x.closed = true
	if x.Hit != nil {
		x.Hit.Done()
	}
}

// closeAfterPanic enters the 500 with which a server answers a panic.
func (x *Exchange) closeAfterPanic() {
	if !x.closed {
		x.AnswerAsServer(&Response{Status: http.StatusInternalServerError})
		x.close()
	}
}

// noteDecision notes the server's own response. Where the server has given no outcome, the status does.
func (x *Exchange) noteDecision() {
	e := x.Entry
	e.Working = false
	if x.own != nil {
		e.Status = x.own.Status
		if x.own.Capture != nil {
			e.Response = *x.own.Capture
		} else {
			e.Response = x.capture(x.own.header, x.own.Body)
		}
	}
	switch {
	case e.Outcome != "":
	case x.own == nil || e.Status >= http.StatusBadRequest:
		e.Outcome = journal.Rejected
	case e.Operation.Writes():
		e.Outcome = journal.Executed
		e.Committed = true
	default:
		e.Outcome = journal.Read
	}
}

// watchForHangUp notes the moment at which the client leaves. An upstream may go on working long after that, while
// the client's retry is under way.
func (x *Exchange) watchForHangUp() (stop func() bool) {
	return context.AfterFunc(x.Request.Context(), func() { x.hungUp.Store(new(x.now())) })
}

// noteEnd notes what the client gets, unless the request has ended for it already.
func (x *Exchange) noteEnd(how journal.Delivery, sent *Response) {
	e := x.Entry
	if !e.Ended.IsZero() {
		return
	}
	e.Ended = x.now()
	e.Delivery = how
	if x.Request.Context().Err() != nil {
		e.Delivery = journal.HungUp
		e.Ended = *cmp.Or(x.hungUp.Load(), &e.Ended)
	}
	if e.Delivery == journal.HungUp || e.Delivery == journal.Dropped {
		return
	}
	e.SentStatus = sent.Status
	if sent.Status < http.StatusBadRequest {
		return
	}
	e.RetryAfter, e.RetryAfterDate = retryAfter(sent.header.Get("Retry-After"), e.Ended.Real)
	// Some APIs say so in the body, where a replay has it too. Others set Retryable themselves.
	var problem struct {
		Retryable bool `json:"retryable"`
	}
	if json.Unmarshal(sent.Body, &problem) == nil && problem.Retryable {
		e.Retryable = true
	}
}

// retryAfter reads the header in either of its forms (RFC 9110 §10.2.3).
func retryAfter(value string, now time.Time) (wait time.Duration, isDate bool) {
	if date, err := http.ParseTime(value); err == nil {
		return max(0, date.Sub(now)), true
	}
	seconds, _ := strconv.Atoi(value)
	return time.Duration(seconds) * time.Second, false
}
