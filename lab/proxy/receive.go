package proxy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/wire"
)

// receive reads enough of the upstream's response to see what it names, and leaves the rest to be streamed.
func (c *call) receive(out *wire.Response, response *http.Response, body io.Reader, timeout *silenceTimer) error {
	if response.StatusCode < http.StatusOK || response.StatusCode > 599 {
		return fmt.Errorf("it answered with the status %d", response.StatusCode)
	}
	needsBody := c.entry.Operation.Writes() || c.hitBy(fault.NewFields)
	start, whole, err := readStart(response, timeout.watch(body), needsBody)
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
	if c.entry.Operation.Writes() {
		c.Enter(c.described, c.entry, out.Status, header, plain)
	}
	if !whole {
		out.Rest = c.openStream(header, start, body)
	}
	return nil
}

// streamType matches the media types of responses that go on for as long as the server likes.
var streamType = regexp.MustCompile(`(?i)^[^;]*(event-?stream|ndjson|jsonl|json-seq|stream\+json|mixed-replace)`)

// readStart waits for as much of a body as can be had without holding up a stream. NeedsBody says that the proxy
// has to see a whole document, if the body is one.
func readStart(response *http.Response, body io.Reader, needsBody bool) (start []byte, whole bool, err error) {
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
	case needsBody && !isStream && mayBeDocument(response.Header, start):
		return readParsable(start, body)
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
	more, err := io.ReadAll(io.LimitReader(body, infer.MaxParsed))
	return append(start, more...), len(more) < infer.MaxParsed, err
}

// mayBeDocument reports whether a body that starts so could be JSON or XML.
func mayBeDocument(header http.Header, start []byte) bool {
	start = bytes.TrimSpace(start)
	return len(start) == 0 || bytes.ContainsAny(start[:1], "{[<") || header.Get("Content-Encoding") != ""
}
