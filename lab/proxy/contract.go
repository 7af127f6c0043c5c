package proxy

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/onceplane/onceplane/lab/contract"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/wire"
)

// This file holds the traffic against a spec, if there is one. It only takes notes: the upstream decides what is
// refused. A body that is too long to hold is not judged.

// noteRequest takes the start of the body, decompressed, and the size of the whole.
func (c *call) noteRequest(start []byte, size int64) {
	spec, r, e := c.upstream.spec, c.request, c.entry
	switch {
	case spec == nil, c.match == nil && r.Method == http.MethodOptions: // a browser's preflight is in no spec
		return
	case c.match == nil:
		contract.NoRoute(e, r.Method, c.Secrets.Hide(journal.Clip(r.URL.Path)), spec.Nearest(r.Method, r.URL.Path))
		return
	}
	spec.NoteUse(e, c.match, r, c.Secrets.Hide)
	if size != int64(len(start)) || size < r.ContentLength && r.Header.Get("Content-Encoding") == "" || c.body.file != nil {
		return
	}
	if _, err := c.match.Read(r, wire.WithoutNewMember(start)); err != nil {
		e.Violate(journal.InvalidRequest, c.Secrets.Hide(err.Error()))
	}
	if key := c.match.Key; key != nil && key.Required && e.Key == "" {
		e.Violate(journal.InvalidRequest, key.Name+": is required.")
	}
	if tag := c.match.IfMatch; tag != nil && tag.Required && r.Header.Get("If-Match") == "" {
		e.Violate(journal.InvalidRequest, "If-Match: is required.")
	}
}

// noteResponse takes the upstream's response, with the start of its body decompressed.
func (c *call) noteResponse(out *wire.Response, plain []byte, whole bool) {
	if c.match == nil {
		return
	}
	for _, flaw := range c.match.HeadFlaws(out.Status, out.Header()) {
		c.blameUpstream(flaw)
	}
	if !whole || c.request.Method == http.MethodHead {
		return
	}
	c.blameUpstream(c.match.BodyFlaw(out.Status, out.Header(), plain))
	if c.grows() && json.Valid(plain) { // the fault cannot read what is compressed
		out.Body = plain
		out.Header().Del("Content-Encoding")
	}
}

// noteStream judges a body that came in chunks, once it has ended. Several JSON values in a row are no flaw.
func (c *call) noteStream() {
	s, counted := c.stream, len(c.entry.Violations)
	if c.match == nil || !s.ended || s.size != int64(len(s.start)) {
		return
	}
	if plain, _ := decodeStart(s.header, s.start, s.size); json.Valid(plain) {
		c.blameUpstream(c.match.BodyFlaw(c.entry.Status, s.header, plain))
		c.config.Wire.Journal.CountLate(c.entry, c.entry.Violations[counted:])
	}
}

func (c *call) blameUpstream(flaw string) {
	if flaw != "" {
		c.entry.Violate(journal.InvalidResponse, c.Secrets.Hide(flaw))
	}
}

// grows reports whether new_fields has hit the request.
func (c *call) grows() bool { return c.exchange.Hit != nil && c.exchange.Hit.Kind == fault.NewFields }

// dropNewMember lets a client send back an object as it got it, since an API that has gained a member accepts it.
func (c *call) dropNewMember() {
	if body := c.body; c.grows() && body.file == nil {
		body.held = wire.WithoutNewMember(body.held)
		body.size = int64(len(body.held))
	}
}

func mediaTypeOf(header http.Header) string {
	mediaType, _, _ := strings.Cut(header.Get("Content-Type"), ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}
