package proxy

import (
	"encoding/json"
	"errors"
	"net/http"

	"github.com/onceplane/onceplane/lab/contract"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/wire"
)

// This file checks the traffic against a spec, if there is one. It only takes notes: the upstream decides what is
// refused. A body that is too long to hold is not checked.

// checkRequest takes the start of the body, decompressed, and the size of the whole.
func (c *call) checkRequest(start []byte, size int64) {
	spec := c.upstream.spec
	r := c.request
	switch {
	case spec == nil:
		return
	case c.match == nil && r.Method == http.MethodOptions: // a browser's preflight is in no spec
		return
	case c.match == nil:
		path := c.Secrets.Hide(journal.Clip(r.URL.Path))
		contract.NoRoute(c.entry, r.Method, path, spec.Nearest(r.Method, r.URL.Path))
		return
	}
	spec.NoteUse(c.entry, c.match, r, c.Secrets.Hide)

	cutShort := size < r.ContentLength && r.Header.Get("Content-Encoding") == ""
	tooLong := size != int64(len(start)) || !c.body.inMemory()
	if cutShort || tooLong {
		return
	}
	_, err := c.match.Read(r, wire.WithoutNewMember(start))
	if err != nil && !errors.Is(err, openapi.ErrTooCostly) {
		c.entry.Violate(journal.InvalidRequest, c.Secrets.Hide(err.Error()))
	}
	key := c.match.Key
	if key != nil && key.Required && c.entry.Key == "" {
		c.entry.Violate(journal.InvalidRequest, key.Name+": is required.")
	}
	ifMatch := c.match.IfMatch
	if ifMatch != nil && ifMatch.Required && r.Header.Get("If-Match") == "" {
		c.entry.Violate(journal.InvalidRequest, "If-Match: is required.")
	}
}

// checkResponse takes the upstream's response, with the start of its body decompressed.
func (c *call) checkResponse(out *wire.Response, plain []byte, whole bool) {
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
	if c.hitBy(fault.NewFields) && json.Valid(plain) { // the fault cannot read what is compressed
		out.Body = plain
		out.Header().Del("Content-Encoding")
	}
}

// checkStream checks a body that came in chunks, once it has ended. Several JSON values in a row are no flaw.
func (c *call) checkStream() {
	s := c.stream
	if c.match == nil || !s.keptWhole() {
		return
	}
	plain, _ := decodeStart(s.header, s.start, s.size)
	if !json.Valid(plain) {
		return
	}
	counted := len(c.entry.Violations)
	c.blameUpstream(c.match.BodyFlaw(c.entry.Status, s.header, plain))
	c.config.Wire.Journal.CountLate(c.entry, c.entry.Violations[counted:])
}

func (c *call) blameUpstream(flaw string) {
	if flaw != "" {
		c.entry.Violate(journal.InvalidResponse, c.Secrets.Hide(flaw))
	}
}
