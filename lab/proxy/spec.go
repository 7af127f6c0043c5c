package proxy

import (
	"net/http"
	"strings"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/openapi"
)

// This file has what a spec adds to the proxy: the names of operations, their keys, and the shape of errors.

func (u *Upstream) learn(spec *openapi.Spec) {
	if u.spec, u.known = spec, map[*openapi.Operation]*infer.Declared{}; spec == nil {
		return
	}
	for _, op := range spec.Operations {
		described := op.Describe(infer.UpstreamAPI)
		described.Inferred = true
		u.known[op], u.Operations = &infer.Declared{Operation: described, Key: op.KeyPlace()}, append(u.Operations, described)
	}
}

// match returns nil if no spec has the request's operation. The upstream's path may stand in place of the spec's base.
func (u *Upstream) match(r *http.Request) *openapi.Match {
	if u.spec == nil {
		return nil
	}
	path := r.URL.EscapedPath()
	rest, _ := strings.CutPrefix(path, u.url.EscapedPath())
	for _, path := range []string{u.spec.BasePath + rest, path, rest} {
		if match := u.spec.Match(r, path); match != nil {
			return match
		}
	}
	return nil
}

// declared returns nil for a request that is to be inferred.
func (u *Upstream) declared(match *openapi.Match) *infer.Declared {
	if match == nil {
		return nil
	}
	return u.known[match.Operation]
}

// writeFailure answers in the upstream's name, with the body that the spec has for the status, if it has one.
func (c *call) writeFailure(w http.ResponseWriter, status int, message string) {
	if c.match != nil {
		retryable := status == http.StatusTooManyRequests || status >= http.StatusInternalServerError && c.entry.Operation.Class != journal.ClassRepeats
		p := refusal.Problem{Status: status, Title: http.StatusText(status), Detail: message, RequestID: c.entry.RequestID, Retryable: retryable}
		if body, mediaType := c.upstream.spec.Failure(c.match.Operation, p); mediaType != "" {
			w.Header().Set("Content-Type", mediaType)
			w.WriteHeader(status)
			_, _ = w.Write(body) // it is a buffer
			return
		}
	}
	writeError(w, status, message)
}
