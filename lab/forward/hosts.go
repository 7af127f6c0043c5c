package forward

import (
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"strings"

	"github.com/onceplane/onceplane/internal/loopback"
)

// A Pattern is a host's name or address, or "*." and a name, which stands for every name under that one.
type Pattern string

const longestName = 253

var hostName = regexp.MustCompile(`^[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*$`)

// ParsePattern takes a pattern in any case, with or without a final dot. It never quotes a URL, which may hold a
// credential.
func ParsePattern(text string) (Pattern, error) {
	const form = "a host name alone, such as api.example.test or *.example.test"
	if strings.ContainsAny(text, "/@") {
		return "", fmt.Errorf("--host takes %s, and no URL", form)
	}
	pattern := canonical(strings.TrimSpace(text))
	name, isWildcard := strings.CutPrefix(pattern, "*.")
	switch {
	case loopback.Is(name):
		return "", fmt.Errorf("--host %.100q is this machine, which clients reach with no proxy; "+
			"to serve the API at a fixed port there, give it an addr", text)
	case !isHost(name) || isWildcard && isAddress(name):
		return "", fmt.Errorf("--host %.100q must be %s, with no port", text, form)
	}
	return Pattern(pattern), nil
}

func canonical(host string) string {
	return strings.TrimSuffix(strings.ToLower(strings.Trim(host, "[]")), ".")
}

func isAddress(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil
}

func isHost(host string) bool {
	return len(host) <= longestName && (hostName.MatchString(host) || isAddress(host))
}

// hostOf takes the port off a request's Host.
func hostOf(hostAndPort string) string {
	host, _, err := net.SplitHostPort(hostAndPort)
	if err != nil {
		return canonical(hostAndPort)
	}
	return canonical(host)
}

// fit is 0 if the pattern does not match the host. It is highest for the host's own name.
func (p Pattern) fit(host string) int {
	suffix, isWildcard := strings.CutPrefix(string(p), "*")
	switch {
	case string(p) == host:
		return longestName + 1
	case isWildcard && strings.HasSuffix(host, suffix):
		return len(suffix)
	}
	return 0
}

// route returns the one whose pattern fits the host best, or nil.
func (p *Proxy) route(host string) (best *Route) {
	if !isHost(host) {
		return nil
	}
	bestFit := 0
	for i, route := range p.config.Routes {
		for _, pattern := range route.Hosts {
			fit := pattern.fit(host)
			if fit > bestFit {
				best = &p.config.Routes[i]
				bestFit = fit
			}
		}
	}
	return best
}
