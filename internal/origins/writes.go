package origins

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/refusal"
)

// CORS only keeps a page from reading a response. Any page can still send a form, or a no-cors fetch, and have it run.

var protection = http.NewCrossOriginProtection()

// Check refuses a request that a browser sends for a page of another origin, unless that origin is allowed or the
// method is a safe one. Allowed is as for [Allow]. Clients that are not browsers always pass.
func Check(r *http.Request, allowed []string) error {
	origin := r.Header.Get("Origin")
	if protection.Check(r) == nil || isAllowed(origin, allowed) {
		return nil
	}
	page := "another origin"
	if origin != "" {
		page = fmt.Sprintf("the origin %q", refusal.Excerpt(origin))
	}
	return refusal.Forbidden.Errorf("A web page of %s may not write to this API. To allow it, add --cors-origin.", page)
}

// CheckAsWrite is [Check] for a request that can have an effect whatever its method, as a GET with an Action can.
func CheckAsWrite(r *http.Request, allowed []string) error {
	return Check(&http.Request{Method: http.MethodPost, Host: r.Host, Header: r.Header}, allowed)
}

func isAllowed(origin string, allowed []string) bool {
	if len(allowed) == 0 {
		return isLoopback(origin)
	}
	return slices.ContainsFunc(allowed, func(pattern string) bool {
		return matches(strings.ToLower(pattern), strings.ToLower(origin))
	})
}

// matches lets one * stand for any text, as [Allow] does.
func matches(pattern, origin string) bool {
	prefix, suffix, hasWildcard := strings.Cut(pattern, "*")
	if !hasWildcard {
		return origin == pattern
	}
	rest, ok := strings.CutPrefix(origin, prefix)
	return ok && strings.HasSuffix(rest, suffix)
}
