package userapi

import (
	"maps"
	"net/url"
	"regexp"
	"strings"

	"github.com/onceplane/onceplane/internal/loopback"
	"github.com/onceplane/onceplane/lab/forward"
)

// This file tells a client where the APIs are. A named API has variables of its own, and a sole API the plain ones.

const (
	urlVariable      = "ONCEPLANE_API_URL"
	upstreamVariable = "ONCEPLANE_UPSTREAM_URL"
)

var notInVariable = regexp.MustCompile(`[^A-Z0-9]`)

// variable returns the API's own form of a variable.
func (d *Description) variable(plain string) string {
	if d.Name == "" {
		return plain
	}
	return plain + "_" + notInVariable.ReplaceAllString(strings.ToUpper(d.Name), "_")
}

// URLVariable names the variable that has the URL of the API's port.
func (d *Description) URLVariable() string { return d.variable(urlVariable) }

// UpstreamVariable names the one that has the URL of its upstream, for a script that must get past the faults.
func (d *Description) UpstreamVariable() string { return d.variable(upstreamVariable) }

// SolePlaceholder stands in --env for the URL of the only API.
const SolePlaceholder = "{api}"

// Placeholder stands in --env for the URL of the API's port.
func (d *Description) Placeholder() string {
	if d.Name == "" {
		return SolePlaceholder
	}
	return "{api." + d.Name + "}"
}

// Env returns the variables of a client that reaches this machine at baseURL.
func (p *Ports) Env(baseURL string, inherited forward.Inherited) map[string]string {
	env := map[string]string{}
	for _, port := range p.All {
		env[port.API.Description.URLVariable()] = port.URL(baseURL)
		inherited.NoProxy += "," + hostIn(port.URL(baseURL))
	}
	if p.forward != nil {
		maps.Copy(env, p.forward.Env(hostIn(reachable(p.forward.Origin, baseURL)), inherited))
	}
	if len(p.All) == 1 {
		env[urlVariable] = p.All[0].URL(baseURL)
	}
	return env
}

func hostIn(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Hostname()
}

// Placeholders returns what such a client's placeholders stand for.
func (p *Ports) Placeholders(baseURL string) map[string]string {
	placeholders := map[string]string{}
	for _, port := range p.All {
		placeholders[port.API.Description.Placeholder()] = port.URL(baseURL)
	}
	if len(p.All) == 1 {
		placeholders[SolePlaceholder] = p.All[0].URL(baseURL)
	}
	return placeholders
}

// RemoteHosts returns those of the upstreams that are on other machines.
func (apis APIs) RemoteHosts() (hosts []string) {
	for _, api := range apis {
		if api.IsUpstream() && !loopback.Is(hostIn(api.Upstream.URL())) {
			hosts = append(hosts, hostIn(api.Upstream.URL()))
		}
	}
	return hosts
}

// UpstreamEnv returns the upstreams' own URLs, as NAME=value.
func (apis APIs) UpstreamEnv() (env []string) {
	for _, api := range apis {
		if !api.IsUpstream() {
			continue
		}
		env = append(env, api.Description.UpstreamVariable()+"="+api.Upstream.URL())
		if len(apis) == 1 && api.Description.Name != "" {
			env = append(env, upstreamVariable+"="+api.Upstream.URL())
		}
	}
	return env
}
