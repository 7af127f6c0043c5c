package report

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
)

// requests shows the requests that prove a problem: what the server did with each, and what the client saw.
func (p *page) requests(r *run.Run, problem *run.Problem) {
	const head, tail = 3, 2
	if len(problem.Requests) == 0 {
		return
	}
	p.line()
	hidden := len(problem.Requests) - head - tail
	for i, seq := range problem.Requests {
		if r.InRerun(seq) && (i == 0 || !r.InRerun(problem.Requests[i-1])) {
			p.line(margin(""), span{rerunNote(r), faint})
		}
		switch {
		case hidden <= 1 || i < head || i >= head+hidden || seq == problem.Culprit:
			p.request(r.Entry(seq), problem, r.Sent[seq])
		case i == head:
			p.line(margin(""), span{fmt.Sprintf("(%d more)", hidden), faint})
		}
	}
	p.line()
}

func rerunNote(r *run.Run) string {
	if r.Rerun.First.Killed {
		return "(the command is killed, and run again)"
	}
	return fmt.Sprintf("(the command exits %d, and is run again)", r.Rerun.First.ExitCode)
}

// brief cuts each id of the server's down to its start, which is enough to tell them apart.
func brief(text string) string {
	return naming.UUID.ReplaceAllStringFunc(text, func(id string) string { return id[:8] + "…" })
}

// request shows one. If the method has sent it, sent says how.
func (p *page) request(e *journal.Entry, problem *run.Problem, sent string) {
	indent := margin("")
	room := p.Width - width(indent.text)
	did := span{text: serverDid(e)}
	var pointer span
	switch {
	case e.Seq != problem.Culprit, sent != "":
	case problem.Cost != "":
		did = span{did.text + "  <- the damage", red}
	default:
		pointer = span{"  <- the mistake", red}
	}
	p.line(margin(fmt.Sprintf("#%d", e.Seq)), span{text: requestLine(e, room-width(pointer.text))}, pointer)
	if e.Operation.TakesKey() || e.KeyName != "" {
		name := cmp.Or(e.KeyName, e.Operation.KeyName)
		key := cmp.Or(e.Key, e.Request.Get(http.CanonicalHeaderKey(name)), "(none)") // the header has one that was refused
		p.line(indent, span{text: clip(name+": "+key, room)})
	}
	if e.IfMatch != "" {
		p.line(indent, span{text: clip("If-Match: "+e.IfMatch, room)})
	}
	if e.Request.Get("If-None-Match") == "*" {
		p.line(indent, span{text: "If-None-Match: *"})
	}
	if sent != "" {
		p.ownRequest(e, sent, e.Seq == problem.Culprit)
		return
	}
	p.paragraph(span{indent.text + "server: ", faint}, did)
	p.paragraph(span{indent.text + "client: ", faint}, span{text: clientSaw(e)})
}

// requestLine drops the first segments of a path that is too long, since the last say the most.
func requestLine(e *journal.Entry, room int) string {
	start := e.Operation.Label().ID(e.Method) + " "
	if e.Path == "/" {
		return start + "/ " + e.Operation.OwnID() // an RPC API, whose path says nothing
	}
	path := brief(e.Path)
	rest := strings.TrimPrefix(path, "/")
	for width(start+path) > room && strings.Contains(rest, "/") {
		_, rest, _ = strings.Cut(rest, "/")
		path = "…/" + rest
	}
	return clip(start+path, room)
}
