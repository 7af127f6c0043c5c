package proxy

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"strconv"
	"time"

	"github.com/onceplane/onceplane/internal/inflight"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/protocol"
	"github.com/onceplane/onceplane/lab/wire"
)

// This file has the errors with which the proxy itself answers.

// writeError puts the words in the two places where most clients look, since the API's own shape is not known.
func writeError(w http.ResponseWriter, status int, message string) {
	quoted, _ := json.Marshal(message) // any string can be
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"message": %s, "error": {"message": %[1]s}}`+"\n", quoted)
}

// Fail implements [wire.Server].
func (c *call) Fail(out *wire.Response, f wire.Failure) { c.failAsUpstream(out, f.Status, f.Detail) }

// failAsUpstream answers in the upstream's name: in the protocol's format, or with the body that the spec has for
// the status. The spec comes first, unless the protocol names the operation.
func (c *call) failAsUpstream(w http.ResponseWriter, status int, message string) {
	response := c.described.Call.Inject(protocol.Failure{Status: status, Message: message, RequestID: c.entry.RequestID})
	if c.described.Call.Operation == "" || response == nil {
		response = cmp.Or(c.declaredFailure(status, message), response)
	}
	if response == nil {
		writeError(w, status, message)
		return
	}
	maps.Copy(w.Header(), response.Header)
	w.WriteHeader(status)
	_, _ = w.Write(response.Body) // it is a buffer
}

// declaredFailure returns nil if no spec has a body for the status.
func (c *call) declaredFailure(status int, message string) *protocol.Response {
	if c.match == nil {
		return nil
	}
	safeToRepeat := c.entry.Operation.Class != journal.ClassRepeats
	body, mediaType := c.upstream.spec.Failure(c.match.Operation, refusal.Problem{
		Status:    status,
		Title:     http.StatusText(status),
		Detail:    message,
		RequestID: c.entry.RequestID,
		Retryable: status == http.StatusTooManyRequests || status >= http.StatusInternalServerError && safeToRepeat,
	})
	if mediaType == "" {
		return nil
	}
	return &protocol.Response{Header: http.Header{"Content-Type": {mediaType}}, Body: body}
}

// refuseBody answers a request whose body could not be read.
func (c *call) refuseBody(out *wire.Response, err error) {
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	_, spoolFailed := errors.AsType[*fs.PathError](err)
	status := http.StatusBadRequest
	switch {
	case errors.Is(err, inflight.ErrFull):
		writeError(out, http.StatusServiceUnavailable, err.Error())
		return
	case tooLarge:
		status = http.StatusRequestEntityTooLarge
		err = errors.New("it is over the proxy's limit of 8 GiB")
	case spoolFailed:
		status = http.StatusBadGateway
		c.entry.UpstreamFailure = fmt.Sprintf("the proxy could not keep the body of %s: %v", c.entry.Operation.ID, err)
	}
	writeError(out, status, fmt.Sprintf("The body could not be read: %v.", err))
}

// refuseThrottled answers a request that is over the sandbox's rate limit.
func (c *call) refuseThrottled(out *wire.Response, wait time.Duration) {
	out.Header().Set("Retry-After", strconv.Itoa(int(wait.Seconds())))
	c.failAsUpstream(out, http.StatusTooManyRequests, "The sandbox's rate limit is used up.")
}

// noteFailure returns in words why no whole response came. It blames the upstream in the entry, unless the proxy
// ended the request itself.
func (c *call) noteFailure(err error) string {
	why := fmt.Sprintf("the upstream %s failed on %s: %.300s", c.upstream.url.Host, c.entry.Operation.ID, c.Secrets.Hide(err.Error()))
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		why += " (it closed the connection before its response was complete)"
	}
	if !errors.Is(err, context.Canceled) {
		c.entry.UpstreamFailure = why
	}
	return why
}
