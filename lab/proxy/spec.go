package proxy

import (
	"net/http"
	"strings"

	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi"
)

// This file has what a spec adds to the proxy: the names of operations, and their keys.

// useSpec lists the operations of the spec, which may be nil.
func (u *Upstream) useSpec(spec *openapi.Spec) {
	if spec == nil {
		return
	}
	u.spec = spec
	u.known = map[*openapi.Operation]*infer.Declared{}
	for _, op := range spec.Operations {
		described := op.Describe(u.api.Label)
		described.Proxied = true
		u.known[op] = &infer.Declared{Operation: described, Key: op.KeyPlace()}
		u.Operations = append(u.Operations, described)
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
		match := u.spec.Match(r, path)
		if match != nil {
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

// InferredName returns what a request with no body would be called if no spec had its operation.
func (p *Port) InferredName(r *http.Request) string {
	return p.upstream.api.Describe(r, http.NoBody, p.Ledger, nil).Name
}
