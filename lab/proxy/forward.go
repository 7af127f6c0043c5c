package proxy

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/wire"
)

// forward sends the request to the upstream, and puts the response in out. A client that hangs up does not stop a
// write, since only the response shows what became of it.
func (c *call) forward(out *wire.Response) {
	if err := c.awaitTurn(); err != nil {
		writeError(out, http.StatusServiceUnavailable, fmt.Sprintf("The request was not run: %v.", err))
		return
	}
	ctx, cancel := context.WithCancelCause(c.lifetime)
	c.endUpstream = func() { cancel(nil) }
	if !c.entry.Operation.Writes() || c.probeTransport != nil {
		stopWatching := context.AfterFunc(c.request.Context(), c.endUpstream)
		defer stopWatching() // a response that streams on watches the client itself
	}
	timeout := startSilenceTimer(c.upstream.timeout, cancel)
	defer timeout.stop() // a stream may pause for as long as it likes

	c.dropNewMember()
	request := c.request.WithContext(ctx)
	request.Body = io.NopCloser(timeout.watch(c.body.sent()))
	request.ContentLength = c.body.size
	request.TransferEncoding = nil

	reverse := &httputil.ReverseProxy{
		Transport:  cmp.Or(c.probeTransport, c.connections),
		BufferPool: noBuffers{},
		Rewrite:    c.rewrite,
		ModifyResponse: func(response *http.Response) error {
			body := response.Body
			response.Body = http.NoBody // the wire sends it, when a fault has had its say
			return c.receive(out, response, body, timeout)
		},
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, err error) {
			c.answerNoResponse(out, cmp.Or(context.Cause(ctx), err))
		},
	}
	discarded := wire.NewResponse(http.Header{})
	reverse.ServeHTTP(discarded, request)
}

func (c *call) answerNoResponse(out *wire.Response, cause error) {
	c.entry.Reach = journal.ReachedWire // no fault acts on what is not the upstream's response
	why := c.noteFailure(cause)
	c.noteUnanswered(cause)
	writeError(out, http.StatusBadGateway, "Onceplane got no response: "+why+".")
}

// noBuffers keeps a ReverseProxy from making 32 KiB for a body that it never gets.
type noBuffers struct{}

func (noBuffers) Get() []byte { return make([]byte, 1) }
func (noBuffers) Put([]byte)  {}
