package timeline

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/onceplane/onceplane/internal/prose"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
)

// An Attempt is one journal entry.
type Attempt struct {
	ID   string
	Seq  int64
	Open bool
	// When is the time of day in UTC or, after a request's first attempt, the time since that one.
	When string
	// Folded counts the attempts just before this one that are not shown. FoldedHref, if set, shows them.
	Folded     int
	FoldedHref string

	Key     string
	ShowKey bool
	Fault   string
	Lost    bool
	// Sent is that of the [Options].
	Sent string
	// Server is what the server did, and Client what the client saw.
	Server, Client Side
	// JobID is the id of the operation that the attempt started. Ending is set if that has not succeeded.
	JobID  string
	Ending Side
	// Change is set if the attempt's key had been used for a different request.
	Change *Change

	Request, Response Message
	Facts             []journal.Header
}

// A Side is one end's view of an attempt. Each field may be zero.
type Side struct {
	Mark   Mark
	Status int
	Note   string
	// ID is that of what an API of the user's made, or gave back again.
	ID string
}

// ShortID is for where there is little room.
func (s Side) ShortID() string { return Shorten(s.ID) }

// A Message is a request or a response, masked. One that never was has no Line.
type Message struct {
	Line    string
	Headers []journal.Header
	Body    string
	// Cut says how much of the body there was, if not all of it was kept.
	Cut string
}

func newAttempt(g group, i int) Attempt {
	e := g[i].Masked()
	a := Attempt{
		Seq: e.Seq, When: e.Started.Real.UTC().Format("15:04:05.000"), Key: e.Key, Fault: e.Fault, Lost: isLost(&e),
		Server: serverSide(&e), Client: clientSide(&e), Change: changeAt(g, i), Facts: facts(&e),
		Request: message(strings.TrimSuffix(e.Method+" "+e.Path+"?"+e.Query, "?"), &e.Request),
	}
	if e.Committed {
		a.JobID = e.JobID
	}
	if e.Fault == string(fault.FailOperation) {
		a.Ending.Mark = Mark{"✕", "its operation fails", "bad"} // which the journal alone can tell
	}
	if i > 0 && !isPlainRead(&e) {
		a.When = "+" + Duration(max(0, e.Started.Since(g[0].Started)))
	}
	if e.Status != 0 {
		a.Response = message(prose.Status(e.Status), &e.Response)
	}
	return a
}

func message(line string, c *journal.Capture) Message {
	m := Message{Line: line, Headers: c.Headers, Body: string(c.Body)}
	// Indenting multiplies the size of a deeply nested body, which then stays as it came.
	var indented bytes.Buffer
	if json.Indent(&indented, bytes.TrimSpace(c.Body), "", "  ") == nil && indented.Len() <= 4*journal.MaxBody {
		m.Body = indented.String()
	}
	if c.Size > journal.MaxBody {
		m.Cut = fmt.Sprintf("The first %s of %s.", humanize.IBytes(journal.MaxBody), humanize.IBytes(uint64(c.Size)))
	}
	return m
}

func facts(e *journal.Entry) []journal.Header {
	connection := "new"
	if e.ConnectionReused {
		connection = "reused"
	}
	all := []journal.Header{
		{Name: "Started", Value: e.Started.Real.UTC().Format("2006-01-02 15:04:05.000 UTC")},
		{Name: "Connection", Value: connection},
		{Name: "Principal", Value: e.Principal},
		{Name: "Request id", Value: e.RequestID},
	}
	if !e.Ended.IsZero() {
		all = append(all, journal.Header{Name: "Took", Value: Duration(e.Ended.Real.Sub(e.Started.Real))})
	}
	return all
}
