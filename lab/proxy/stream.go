package proxy

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/content"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/openapi"
)

// A stream is the rest of a response that is too long or too slow to hold. It keeps the start, for the journal.
type stream struct {
	body     io.Reader
	header   http.Header
	start    []byte
	maxStart int
	size     int64 // of all that has come
	ended    bool
	err      error // the upstream's, if it broke off
}

// openStream goes on with a response whose start has been read. The stream ends if the client hangs up.
func (c *call) openStream(header http.Header, start []byte, rest io.Reader) *stream {
	c.stream = &stream{
		body:     rest,
		header:   header,
		start:    slices.Clip(start),
		maxStart: 2 * journal.MaxBody,
		size:     int64(len(start)),
	}
	if c.match != nil && openapi.IsJSON(mediaTypeOf(header)) {
		c.stream.maxStart = content.MaxParsed // to check it against the spec
	}
	context.AfterFunc(c.request.Context(), c.endUpstream)
	return c.stream
}

func (s *stream) Read(p []byte) (int, error) {
	n, err := s.body.Read(p)
	s.size += int64(n)
	if len(s.start) < s.maxStart {
		s.start = append(s.start, p[:n]...)
	}
	s.ended = errors.Is(err, io.EOF)
	if !s.ended {
		s.err = err
	}
	return n, err
}

// keptWhole reports whether the stream has ended, and start is all of it.
func (s *stream) keptWhole() bool { return s.ended && s.size == int64(len(s.start)) }

// recordStream adds to the entry what was not known when the response began.
func (c *call) recordStream() {
	s := c.stream
	endedByUs := c.request.Context().Err() != nil || c.lifetime.Err() != nil
	if s.err != nil && !endedByUs {
		c.noteFailure(s.err)
	}
	replacedByFault := c.entry.Status != c.entry.SentStatus || c.entry.Fault == string(fault.StaleRead)
	if !replacedByFault {
		plain, size := decodeStart(s.header, s.start, s.size)
		c.entry.Response = journal.MaskedCapture(c.Secrets, s.header, plain, size)
		c.noteFailureInBody(c.entry.Status, s.header, plain)
	}
	c.checkStream()
	c.config.Wire.Journal.Record(c.entry)
}

func mediaTypeOf(header http.Header) string {
	mediaType, _, _ := strings.Cut(header.Get("Content-Type"), ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}
