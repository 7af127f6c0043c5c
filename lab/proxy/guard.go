package proxy

import (
	"net/http"
	"net/url"

	"github.com/onceplane/onceplane/internal/loopback"
	"github.com/onceplane/onceplane/internal/origins"
	"github.com/onceplane/onceplane/lab/forward"
)

// refusal keeps the port from being a forward proxy, and keeps out a web page that has pointed its own name at
// this machine. The status is 0 for a request that may pass.
func (p *Port) refusal(r *http.Request) (status int, why string) {
	const hint = " Use this address as the API's base URL, and not as HTTP_PROXY."
	switch {
	case r.Method == http.MethodConnect:
		return http.StatusMethodNotAllowed, "Onceplane opens no tunnel." + hint
	case p.namesAnotherServer(r.URL):
		return http.StatusForbidden, "Onceplane forwards only to its upstream." + hint
	case !p.config.AnyHost && !loopback.Is(r.Host) && !forward.Carried(r):
		return http.StatusForbidden, "The Host is not a loopback name. Use localhost or 127.0.0.1."
	}
	return 0, ""
}

// namesAnotherServer reports whether a request's target is an absolute URL that is not this port's.
func (p *Port) namesAnotherServer(target *url.URL) bool {
	if target.Opaque != "" {
		return true
	}
	return target.Host != "" && (!loopback.Is(target.Host) || target.Port() != p.Number)
}

// checkOrigin keeps a web page of another origin from a GET that writes. The port has checked the other methods.
func (c *call) checkOrigin() error {
	if !c.entry.Operation.Writes() {
		return nil
	}
	return origins.CheckAsWrite(c.request, c.CORSOrigins)
}
