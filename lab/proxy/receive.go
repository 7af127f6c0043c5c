package proxy

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/wire"
)

// receive reads enough of the upstream's response to see what it names, and leaves the rest to be streamed. It
// reads the start from watched, which is the body under the upstream's time limit.
func (c *call) receive(out *wire.Response, response *http.Response, watched, body io.Reader) error {
	if response.StatusCode < http.StatusOK || response.StatusCode > 599 {
		return fmt.Errorf("it answered with the status %d", response.StatusCode)
	}
	start, whole, err := readStart(response, watched, c.entry.Operation.Writes() || c.grows())
	if err != nil {
		return err
	}
	header := response.Header
	c.relink(header)
	out.Header()["Content-Type"] = nil // or net/http would guess one
	maps.Copy(out.Header(), header)
	out.Status, out.Body = response.StatusCode, start

	plain, size := decodeStart(header, start, int64(len(start)))
	c.noteResponse(out, plain, whole && size == int64(len(plain)))
	out.Capture = new(c.Secrets.Capture(header, plain, size))
	if c.entry.Operation.Writes() {
		c.Enter(c.described, c.entry, out.Status, header, plain)
	}
	if !whole {
		c.stream = &stream{body: body, header: header, start: slices.Clip(start), size: int64(len(start)), keep: 2 * journal.MaxBody}
		if c.match != nil && openapi.IsJSON(mediaTypeOf(header)) {
			c.stream.keep = infer.MaxParsed
		}
		out.Rest = c.stream
		context.AfterFunc(c.request.Context(), c.release)
	}
	return nil
}

var streamType = regexp.MustCompile(`(?i)^[^;]*(event-?stream|ndjson|jsonl|json-seq|stream\+json|mixed-replace)`)

// readStart waits for as much of a body as can be had without holding up a stream.
func readStart(response *http.Response, body io.Reader, write bool) (start []byte, whole bool, err error) {
	if response.ContentLength < 0 {
		streams := streamType.MatchString(response.Header.Get("Content-Type"))
		if streams && !write {
			return nil, false, nil // the first event may wait for what the client does next
		}
		start = make([]byte, 32<<10)
		n, err := io.ReadAtLeast(body, start, 1)
		if start = start[:n]; errors.Is(err, io.EOF) {
			return nil, true, nil
		}
		first := bytes.TrimSpace(start)
		document := len(first) == 0 || bytes.ContainsAny(first[:1], "{[<") || response.Header.Get("Content-Encoding") != ""
		if err != nil || streams || !write || !document {
			return start, false, err
		}
	}
	more, err := io.ReadAll(io.LimitReader(body, infer.MaxParsed))
	return append(start, more...), len(more) < infer.MaxParsed, err
}

// A stream is the rest of a response. It keeps the start, for the journal.
type stream struct {
	body   io.Reader
	header http.Header
	start  []byte
	keep   int // how long start may get
	size   int64
	ended  bool
	err    error // the upstream's, if it broke off
}

func (s *stream) Read(p []byte) (int, error) {
	n, err := s.body.Read(p)
	if s.size += int64(n); len(s.start) < s.keep {
		s.start = append(s.start, p[:n]...)
	}
	if s.ended = errors.Is(err, io.EOF); !s.ended {
		s.err = err
	}
	return n, err
}

// recordStream adds to the entry what was not known when the response began.
func (c *call) recordStream() {
	s := c.stream
	if s.err != nil && c.request.Context().Err() == nil && c.open.Err() == nil {
		c.noteFailure(s.err)
	}
	if c.entry.Status == c.entry.SentStatus && c.entry.Fault != string(fault.StaleRead) {
		plain, size := decodeStart(s.header, s.start, s.size)
		c.entry.Response = c.Secrets.Capture(s.header, plain, size)
	}
	c.noteStream()
	c.config.Wire.Journal.Record(c.entry)
}
