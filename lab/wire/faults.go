package wire

import (
	"fmt"
	"net/http"
	"time"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
)

// A Fault is one way for a request to go wrong: its name, settings and operations, and what it does.
type Fault struct {
	fault.Row
	// Before runs when the request arrives. After an error the server never gets it.
	Before func(*Exchange) error
	// After runs when the server has answered, unless it turned the request away.
	After func(*Exchange)
}

// Faults returns the faults that need only the wire, and so work on any server.
func Faults() []Fault {
	read := fault.Need{Met: func(op *journal.Operation) bool { return !op.Writes() }, What: "a read"}
	specified := fault.Need{Met: func(op *journal.Operation) bool { return op.AddNewFields != nil }, What: "an operation that a spec describes"}
	return []Fault{
		{Before: reject, Row: fault.Row{Kind: fault.Reject, Status: http.StatusServiceUnavailable, MayThrottle: true,
			Summary: "Answers with an error; the work never starts."}},
		{Before: dropBefore, Row: fault.Row{Kind: fault.DropBefore,
			Summary: "Closes the connection; the work never starts."}},
		{Before: (*Exchange).Hold, Row: fault.Row{Kind: fault.Delay, Waits: true, Delay: time.Second,
			Summary: "Starts the request late."}},
		{After: dropAfter, Row: fault.Row{Kind: fault.DropAfter,
			Summary: "Commits the work, then closes the connection."}},
		{After: truncate, Row: fault.Row{Kind: fault.Truncate,
			Summary: "Commits the work, then sends the headers and half of the body."}},
		{After: errorAfter, Row: fault.Row{Kind: fault.ErrorAfter, Status: http.StatusInternalServerError,
			Summary: "Commits the work, then answers with an error."}},
		{After: badGateway, Row: fault.Row{Kind: fault.BadGateway,
			Summary: "Commits the work, then answers 502 with an HTML page, as a proxy does."}},
		{Before: unavailable, Row: fault.Row{Kind: fault.Unavailable, RetryAfter: 1,
			Summary: "Answers 503 with an HTML page and Retry-After, as a proxy does; the work never starts."}},
		{Before: throttleDate, Row: fault.Row{Kind: fault.ThrottleDate, RetryAfter: 3,
			Summary: "Answers 429 with a Retry-After that is a date; the work never starts."}},
		{After: hang, Row: fault.Row{Kind: fault.Hang, Waits: true, Delay: 5 * time.Second,
			Summary: "Commits the work, then sends nothing until the client hangs up or the delay is over."}},
		{After: hang, Row: fault.Row{Kind: fault.Crash, Waits: true, Delay: fault.MaxDelay,
			Summary: "Commits the work, then sends nothing, so that a test can kill the client."}},
		{Before: reject, Row: outage(fault.Outage,
			"Answers 503 to a request and to its retries, until the delay is over or 50 attempts were made.")},
		{Before: rejectRetry, After: dropAfter, Row: outage(fault.DropThenOutage,
			"Commits the work and closes the connection. Then it answers the retries as outage does.")},
		{After: staleRead, Row: fault.Row{Kind: fault.StaleRead, Need: read,
			Summary: "Answers 404 to a read of a resource that exists, as an eventually consistent API does."}},
		{After: newFields, Row: fault.Row{Kind: fault.NewFields, Need: specified, Everywhere: true,
			Summary: "Adds a field that the spec lacks to each object of the response. With *, it hits reads too."}},
	}
}

func outage(kind fault.Kind, summary string) fault.Row {
	return fault.Row{
		Kind:    kind,
		Summary: summary,
		Status:  http.StatusServiceUnavailable,
		Waits:   true,
		Delay:   5 * time.Second,
		Lasts:   true,
	}
}

// Rows returns the names and settings of [Faults], for [fault.Table.Arm].
func Rows() []fault.Row {
	var rows []fault.Row
	for _, f := range Faults() {
		rows = append(rows, f.Row)
	}
	return rows
}

func find(kind fault.Kind) *Fault {
	for _, f := range Faults() {
		if f.Kind == kind {
			return &f
		}
	}
	return nil
}

func reject(x *Exchange) error {
	x.Fire()
	x.AnswerAsServer(x.Injected(x.Hit.Status, false))
	return errStop
}

func rejectRetry(x *Exchange) error {
	if !x.Hit.IsRetry {
		return nil
	}
	return reject(x)
}

func dropBefore(x *Exchange) error {
	x.Fire()
	x.Die()
	return errStop
}

func dropAfter(x *Exchange) {
	x.Fire()
	x.delivery = journal.Dropped
}

func truncate(x *Exchange) {
	x.Fire()
	x.delivery = journal.Truncated
	if len(x.own.Body) == 0 || x.Request.Method == http.MethodHead {
		x.delivery = journal.Dropped // headers alone would be the whole response
	}
}

func errorAfter(x *Exchange) {
	x.Fire()
	x.sent = x.Injected(x.Hit.Status, true)
}

func badGateway(x *Exchange) {
	x.Fire()
	x.sent = x.proxyPage(http.StatusBadGateway)
}

func unavailable(x *Exchange) error {
	x.Fire()
	x.AnswerAsServer(x.proxyPage(http.StatusServiceUnavailable))
	return errStop
}

// proxyPage is an error as a load balancer gives it, with nothing of the API's shape.
func (x *Exchange) proxyPage(status int) *Response {
	page := x.newResponse()
	title := fmt.Sprint(status, " ", http.StatusText(status))
	page.header.Set("Content-Type", "text/html")
	x.askToWait(page)
	page.WriteHeader(status)
	fmt.Fprintf(page, "<html>\n<head><title>%s</title></head>\n<body>\n<h1>%[1]s</h1>\n"+
		"<p>The test lab injected this page (a fault of the kind %s).</p>\n</body>\n</html>\n", title, x.Hit.Kind)
	return page
}

func throttleDate(x *Exchange) error {
	x.Fire()
	r := x.Injected(http.StatusTooManyRequests, false)
	now := time.Now().UTC()
	r.header.Set("Date", now.Format(http.TimeFormat))
	r.header.Set("Retry-After", now.Add(time.Duration(*x.Hit.RetryAfter)*time.Second).Format(http.TimeFormat))
	x.AnswerAsServer(r)
	return errStop
}

func hang(x *Exchange) {
	if x.Hit.Hold("") != nil {
		return // too many are held, and the work is done: the client gets its response
	}
	x.Fire()
	x.record()
	_ = x.Hit.Wait(x.Request.Context()) // whatever ends the wait, the connection closes
	x.delivery = journal.Dropped
}

func staleRead(x *Exchange) {
	if x.Entry.Target != "" && x.own.Status < http.StatusBadRequest {
		x.Fire()
		x.AnswerAsServer(x.Injected(http.StatusNotFound, false))
	}
}
