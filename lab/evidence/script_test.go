package evidence_test

import (
	"net/http"
	"strings"

	"github.com/onceplane/onceplane/lab/journal"
)

// A call is one request to an upstream, and its response.
type call struct {
	// line is the method and the path, which are the operation's name too.
	line, sent, got string
	status          int
	header          http.Header
	key, named      string
	lost            bool
}

func (c call) isLost() call {
	c.lost = true
	return c
}

func (c call) getting(body string) call {
	c.got = body
	return c
}

func entries(calls ...call) []journal.Entry {
	var all []journal.Entry
	for i, c := range calls {
		method, path, _ := strings.Cut(c.line, " ")
		collection, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
		operation := &journal.Operation{ID: method + " /" + collection, Proxied: true, Class: journal.ClassRepeats, Deletes: method == http.MethodDelete}
		e := journal.Entry{
			Seq: int64(i + 1), Operation: operation, Method: method, Path: path, Key: c.key, ReturnedID: c.named,
			Fingerprint: c.line + c.sent, Status: max(c.status, http.StatusOK), Delivery: journal.Delivered,
			Outcome: journal.Executed, Committed: true,
			Request: journal.NewCapture(nil, []byte(c.sent)), Response: journal.NewCapture(nil, []byte(c.got)),
		}
		for name, values := range c.header {
			e.Response.Headers = append(e.Response.Headers, journal.Header{Name: name, Value: values[0]})
		}
		if c.key != "" {
			operation.Class = journal.ClassOptional
		}
		if method == http.MethodGet {
			operation.Class = journal.ClassRead
			e.Outcome = journal.Read
			e.Committed = false
		}
		if e.Status >= http.StatusInternalServerError {
			e.Outcome = journal.Unknown
			e.Committed = false
		}
		e.SentStatus = e.Status
		if c.lost {
			e.Delivery = journal.Dropped
			e.SentStatus = 0
		}
		all = append(all, e)
	}
	return all
}
