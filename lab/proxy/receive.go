package proxy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"

	"github.com/onceplane/onceplane/lab/content"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/protocol"
	"github.com/onceplane/onceplane/lab/wire"
)

// receive reads enough of the upstream's response to see what it names, and leaves the rest to be streamed.
func (c *call) receive(out *wire.Response, response *http.Response, body io.Reader, timeout *silenceTimer) error {
	if response.StatusCode < http.StatusOK || response.StatusCode > 599 {
		return fmt.Errorf("it answered with the status %d", response.StatusCode)
	}
	body, err := c.relinkBody(response, timeout.watch(body))
	if err != nil {
		return err
	}
	start, whole, err := c.readStart(response, body)
	if err != nil {
		return err
	}
	header := response.Header
	c.relink(header)
	out.Header()["Content-Type"] = nil // or net/http would guess one
	maps.Copy(out.Header(), header)
	out.Status = response.StatusCode
	out.Body = start

	plain, size := decodeStart(header, start, int64(len(start)))
	c.checkResponse(out, plain, whole && size == int64(len(plain)))
	out.Capture = new(journal.MaskedCapture(c.Secrets, header, plain, size))
	out.Capture.AddOpaqueHeaders(c.Secrets, header)
	c.noteOutcome(out.Status, header, plain)
	if !whole {
		out.Rest = c.openStream(header, start, body)
	}
	return nil
}

// streamType matches the media types of responses that go on for as long as the server likes.
var streamType = regexp.MustCompile(`(?i)^[^;]*(event-?stream|ndjson|jsonl|json-seq|stream\+json|mixed-replace)`)

// readStart waits for as much of a body as can be had without holding up a stream.
func (c *call) readStart(response *http.Response, body io.Reader) (start []byte, whole bool, err error) {
	needsBody := c.entry.Operation.Writes() || c.described.MayBeExposed() || c.hitBy(fault.NewFields)
	if response.ContentLength >= 0 {
		return readParsable(nil, body)
	}
	isStream := streamType.MatchString(response.Header.Get("Content-Type"))
	if isStream && !needsBody {
		return nil, false, nil // the first event may wait for what the client does next
	}
	start, err = readFirstChunk(body)
	switch {
	case errors.Is(err, io.EOF):
		return nil, true, nil
	case err != nil:
		return nil, false, err
	case isStream:
		return c.readUntilAnswered(start, body)
	case needsBody && mayBeDocument(response.Header, start):
		return readParsable(start, body)
	}
	return start, false, nil
}

// readUntilAnswered reads on while a stream's events say that the work is not done, since a fault that follows the work
// must wait for it. With no fault, the client gets the server's first word at once.
func (c *call) readUntilAnswered(start []byte, body io.Reader) (longer []byte, whole bool, err error) {
	wanted := protocol.Working
	if c.exchange.Hit != nil || c.probeTransport != nil {
		wanted = protocol.Answered
	}
	const most = 64 << 10 // each round parses it all
	for len(start) < most && c.described.Call.ProgressOf(start) < wanted {
		more, err := readFirstChunk(body)
		if errors.Is(err, io.EOF) {
			return start, true, nil
		}
		if err != nil {
			return nil, false, err
		}
		start = append(start, more...)
	}
	return start, false, nil
}

func readFirstChunk(body io.Reader) ([]byte, error) {
	chunk := make([]byte, 32<<10)
	n, err := io.ReadAtLeast(body, chunk, 1)
	return chunk[:n], err
}

// readParsable adds to start as much of the body as the proxy parses.
func readParsable(start []byte, body io.Reader) (longer []byte, whole bool, err error) {
	more, err := io.ReadAll(io.LimitReader(body, content.MaxParsed))
	return append(start, more...), len(more) < content.MaxParsed, err
}

// mayBeDocument reports whether a body that starts so could be JSON or XML.
func mayBeDocument(header http.Header, start []byte) bool {
	start = bytes.TrimSpace(start)
	return len(start) == 0 || bytes.ContainsAny(start[:1], "{[<") || header.Get("Content-Encoding") != ""
}
