package proxy

import (
	"io"
	"net/http/httputil"
	"regexp"
	"slices"
	"strings"
)

// shortBody is the size up to which a body is written at once, so that its progress needs no watching.
const shortBody = 4 << 10

// forwardingHeaders are those that a ReverseProxy removes.
var forwardingHeaders = []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"}

// rewrite points a request at the upstream. It undoes what a ReverseProxy changes by default, since a signature may
// cover that.
func (c *call) rewrite(r *httputil.ProxyRequest) {
	r.Out.URL.Scheme = c.upstream.url.Scheme
	r.Out.URL.Host = c.upstream.url.Host
	r.Out.URL.RawQuery = r.In.URL.RawQuery
	path, _, _ := strings.Cut(r.In.RequestURI, "?")
	if strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//") {
		r.Out.URL.Opaque = path // escaped just as it came
	}
	if c.upstream.remote { // one on loopback keeps the client's Host, which a signature may cover
		r.Out.Host = c.upstream.url.Host
	}
	if c.body.size > 0 && c.body.size <= shortBody {
		r.Out.Body = io.NopCloser(c.body.sent()) // net/http sees that it is in memory, and sends it with the header
	}
	for _, name := range forwardingHeaders {
		if values, ok := r.In.Header[name]; ok {
			r.Out.Header[name] = values
		}
	}
	r.Out.Header.Del("Connection") // after an upgrade there would be no requests to judge
	r.Out.Header.Del("Upgrade")
	askForReadableCodings(r)
}

// unreadableCoding matches those in which the proxy could not see what a response names.
var unreadableCoding = regexp.MustCompile(`(?i)^\s*(br|zstd|\*)\s*(;|$)`)

func askForReadableCodings(r *httputil.ProxyRequest) {
	accepted := strings.Split(r.In.Header.Get("Accept-Encoding"), ",")
	if slices.ContainsFunc(accepted, unreadableCoding.MatchString) {
		readable := slices.DeleteFunc(accepted, unreadableCoding.MatchString)
		r.Out.Header.Set("Accept-Encoding", strings.Join(append(readable, "identity"), ","))
	}
}
