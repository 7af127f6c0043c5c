package proxy

import (
	"errors"
	"io"
	"net"
	"net/http"

	"github.com/onceplane/onceplane/lab/journal"
)

// noteOutcome enters what the response says that the upstream did. The body is its start, decompressed.
func (c *call) noteOutcome(status int, header http.Header, body []byte) {
	q := c.described
	c.upstream.api.Reconsider(q, c.Ledger, status, header, body)
	if q.Operation != c.entry.Operation {
		c.entry.Operation = q.Operation
		c.entry.Key = q.Key
		c.entry.UndeclaredKey = q.UndeclaredKey
		c.entry.Fingerprint = q.Fingerprint
	}
	c.noteFailureInBody(status, header, body)
	if q.Operation.Writes() && !c.entry.Failed {
		c.Enter(q, c.entry, status, header, body)
	}
}

func (c *call) noteFailureInBody(status int, header http.Header, body []byte) {
	if status < http.StatusMultipleChoices && c.described.Call.Failed(header, body) {
		c.entry.Failed = true
		c.entry.Outcome = journal.Rejected
		c.entry.Committed = false
		if c.entry.Operation.Writes() { // as with a 500, the work may be done
			c.entry.Outcome = journal.Unknown
		}
	}
}

// noteUnanswered is for a request that got no response. Once the upstream was reached, it may have run a write.
func (c *call) noteUnanswered(cause error) {
	failure, isNetwork := errors.AsType[*net.OpError](cause)
	if !c.entry.Operation.Writes() || isNetwork && failure.Op == "dial" {
		return
	}
	c.entry.Outcome = journal.Unknown
	wasClosed := errors.Is(cause, io.EOF) || errors.Is(cause, io.ErrUnexpectedEOF) || isNetwork && failure.Op == "read"
	c.entry.UpstreamDropped = wasClosed && c.probeTransport == nil && c.entry.UpstreamFailure != ""
}
