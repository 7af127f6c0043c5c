// Package wire is what happens between a client and any server. It writes the journal, and it loses,
// delays, cuts or replaces responses when a fault says so.
//
// It is told each request's operation, and knows no database, spec or API. Of the lab it imports only
// journal and fault.
package wire

import (
	"net/http"
	"sync/atomic"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
)

// A Wire is one sandbox's journal and armed faults. It is safe for concurrent use.
type Wire struct {
	Journal *journal.Journal
	Faults  *fault.Table

	aroundWrite atomic.Pointer[AroundWrite]
}

// An AroundWrite calls do, which takes one write to the server, and may act before and after that.
type AroundWrite func(seq int64, do func() (status int))

// SetAroundWrite hands each later write to the function. With nil, writes go straight to the server again.
func (w *Wire) SetAroundWrite(around AroundWrite) { w.aroundWrite.Store(&around) }

// New returns a wire with no fault armed.
func New(record *journal.Journal) *Wire { return &Wire{Journal: record, Faults: &fault.Table{}} }

// Serve takes one request to the server and its response to the client. Like any handler that drops a
// connection, it may panic with [http.ErrAbortHandler].
func (w *Wire) Serve(client http.ResponseWriter, x *Exchange, server func(*Response)) {
	x.open(w, client)
	defer x.closeAfterPanic()

	if x.Entry.Operation.Proxied && x.Entry.Operation.Writes() {
		stopWatching := x.watchForHangUp()
		defer stopWatching()
	}
	out := x.own
	if x.before() {
		w.run(x.Entry, out, server)
		out.WriteHeader(http.StatusOK) // unless the server has given a status
		x.noteDecision()
		x.after()
	}
	x.close() // first, so that the client's next request finds this one complete in the journal
	x.send()
}

func (w *Wire) run(e *journal.Entry, out *Response, server func(*Response)) {
	around := w.aroundWrite.Load()
	if around == nil || *around == nil || !e.Operation.Writes() {
		server(out)
		return
	}
	(*around)(e.Seq, func() int {
		server(out)
		return out.Status
	})
}
