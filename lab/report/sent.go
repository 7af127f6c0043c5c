package report

import (
	"net/http"

	"github.com/onceplane/onceplane/internal/prose"
	"github.com/onceplane/onceplane/lab/journal"
)

// This file shows the requests that a method has sent itself.

// ownRequest shows how the method came to send a request, and what the server said.
func (p *page) ownRequest(e *journal.Entry, sent string, culprit bool) {
	indent := margin("").text
	got := span{text: response(e)}
	if culprit {
		got = span{got.text + "  <- the flaw", red}
	}
	p.paragraph(span{indent + "sent: ", faint}, span{text: sent})
	p.paragraph(span{indent + "got:  ", faint}, got)
}

func response(e *journal.Entry) string {
	if e.SentStatus == 0 {
		return "no response"
	}
	text := prose.Status(e.Status)
	if e.ReturnedID != "" {
		text += ", id " + e.ReturnedID
	}
	tag := e.Response.Get("Etag")
	if tag != "" && e.IfMatch != "" {
		text += ", with ETag: " + clip(tag, 80)
	}
	why := explanation(e)
	if why != "" && e.Status >= http.StatusBadRequest {
		text += ": " + why
	}
	return text
}
