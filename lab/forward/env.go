package forward

import (
	"net"
	"net/netip"
	"slices"
	"strings"
)

// This file has the variables that send a client through the proxy.

// Inherited is what a client's environment says without the proxy. The proxy's variables add to it.
type Inherited struct {
	// NoProxy has hosts that are to be reached directly, with commas between.
	NoProxy     string
	JavaOptions string
}

// Inherits reports whether the proxy's value of a variable adds to the one that was there.
func Inherits(variable string) bool {
	return variable == "NO_PROXY" || variable == "no_proxy" || variable == "JAVA_TOOL_OPTIONS"
}

// InheritedFrom reads an environment, as with [os.Getenv].
func InheritedFrom(getenv func(string) string) Inherited {
	return Inherited{NoProxy: getenv("NO_PROXY") + "," + getenv("no_proxy"), JavaOptions: getenv("JAVA_TOOL_OPTIONS")}
}

// Env returns the variables of a client that reaches the proxy at this host.
func (p *Proxy) Env(host string, inherited Inherited) map[string]string {
	origin := "http://" + net.JoinHostPort(host, p.number)
	direct := p.directHosts(inherited.NoProxy + "," + host)
	env := p.config.Authority.TrustEnv()
	for name, value := range map[string]string{"HTTP_PROXY": origin, "HTTPS_PROXY": origin, "NO_PROXY": strings.Join(direct, ",")} {
		env[name] = value
		env[strings.ToLower(name)] = value
	}
	env["NODE_USE_ENV_PROXY"] = "1"
	env["JAVA_TOOL_OPTIONS"] = strings.TrimSpace(inherited.JavaOptions + " " + p.javaOptions(host, direct))
	return env
}

// directHosts returns loopback, and those of a list that cover none of the proxy's hosts. Any other would send the
// client to the real server.
func (p *Proxy) directHosts(list string) []string {
	direct := []string{"localhost", "127.0.0.1", "::1"}
	for entry := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		covers := func(route Route) bool {
			return slices.ContainsFunc(route.Hosts, func(pattern Pattern) bool { return pattern.isCoveredBy(entry) })
		}
		if !slices.Contains(direct, entry) && !slices.ContainsFunc(p.config.Routes, covers) {
			direct = append(direct, entry)
		}
	}
	return direct
}

// isCoveredBy reports whether any client could take an entry of NO_PROXY for a host of the pattern's. Some take an
// entry for every name that ends in it, with or without a dot before.
func (p Pattern) isCoveredBy(entry string) bool {
	if network, err := netip.ParsePrefix(entry); err == nil {
		address, err := netip.ParseAddr(string(p))
		return err == nil && network.Contains(address)
	}
	ending := strings.TrimLeft(hostOf(entry), "*.")
	return strings.HasSuffix(string(p), ending) || p.fit(ending) > 0
}

func (p *Proxy) javaOptions(proxyHost string, direct []string) string {
	patterns := []string{"127.*", "[::1]"}
	for _, host := range direct {
		name := strings.TrimLeft(hostOf(host), "*.")
		switch {
		case !hostName.MatchString(name):
		case isAddress(name):
			patterns = append(patterns, name)
		default:
			patterns = append(patterns, name, "*."+name)
		}
	}
	store := p.config.Authority.JavaTrustStore()
	if strings.Contains(store, " ") {
		store = `"` + store + `"`
	}
	return strings.Join([]string{
		"-Dhttp.proxyHost=" + proxyHost, "-Dhttp.proxyPort=" + p.number,
		"-Dhttps.proxyHost=" + proxyHost, "-Dhttps.proxyPort=" + p.number,
		"-Dhttp.nonProxyHosts=" + strings.Join(patterns, "|"),
		"-Djavax.net.ssl.trustStore=" + store, "-Djavax.net.ssl.trustStoreType=PKCS12",
	}, " ")
}
