package wire

import (
	"net/http"
	"time"

	"github.com/onceplane/onceplane/internal/lab/fault"
	"github.com/onceplane/onceplane/internal/lab/journal"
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
	if x.delivery = journal.Truncated; len(x.own.Body) == 0 || x.Request.Method == http.MethodHead {
		x.delivery = journal.Dropped // headers alone would be the whole response
	}
}

func errorAfter(x *Exchange) {
	x.Fire()
	x.sent = x.Injected(x.Hit.Status, true)
}
