package run

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/prose"
	"github.com/onceplane/onceplane/lab/forward"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/userapi"
)

// This file tells what became of the APIs with fixed hosts, and of the hosts that no API has.

const (
	proxyNeeds = "The client must use the proxy in HTTPS_PROXY. curl, Python and Go do by default, but a Go Transport " +
		"of the client's own needs Proxy: http.ProxyFromEnvironment. Node needs version 24, and an Agent of the client's " +
		"own needs proxyEnv: process.env. Java's own clients read JAVA_TOOL_OPTIONS, and Apache HttpClient needs " +
		"useSystemProperties(). If the API is seldom called, add optional: true to it in the config file."
	trustNeeds = "The client must trust the authority in $ONCEPLANE_CA_FILE. curl, Go, Python, Node and Java do through " +
		"the usual variables. An SDK that brings its own certificates, or pins one, has to be given that file."
)

// noteHosts keeps what the proxy of a run has seen.
func (r *Runner) noteHosts(log userapi.HostLog) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.contacts = log.Contacts
	for _, host := range log.Refused {
		host = r.report.Hide(host)
		if len(r.report.RefusedHosts) < forward.MostRefused && !slices.Contains(r.report.RefusedHosts, host) {
			r.report.RefusedHosts = append(r.report.RefusedHosts, host)
		}
	}
}

// RefusedNote lists the RefusedHosts.
func (r *Report) RefusedNote() string {
	return "The proxy refused these hosts, which no API has: " + strings.Join(r.RefusedHosts, ", ") +
		". To test one, add it to an API's hosts. To let the client reach one, add it to NO_PROXY."
}

// silentAPI returns a problem if an API with hosts got no request in a clean run. The client may then have gone past
// the proxy to the real server, and must not be run again.
func (r *Runner) silentAPI(clean *Run) (_ Problem, found bool) {
	var names, hosts []string
	isDistrusted := false
	for _, d := range r.options.Descriptions() {
		if len(d.Hosts) == 0 || d.Optional {
			continue
		}
		contact := r.contacts[d.NameInJournal()]
		isCalled := slices.ContainsFunc(clean.Entries, func(e journal.Entry) bool { return e.Operation.API == d.NameInJournal() })
		switch {
		case !isCalled:
			names = append(names, cmp.Or(d.Name, d.Hosts[0]))
			hosts = append(hosts, d.Hosts...)
			isDistrusted = isDistrusted || contact == forward.OnlyTunnels
		case contact != forward.Requests:
			r.note("Requests came to " + d.URLVariable() + ", but none through the proxy for " + prose.Series(d.Hosts) +
				". If the client calls such a host, it has gone past the proxy.")
		}
	}
	if names == nil {
		return Problem{}, false
	}
	ending := fmt.Sprintf("The command exited %d", clean.Exit.ExitCode)
	if clean.Exit.TimedOut {
		ending = "The command timed out"
	}
	p := Problem{
		Title: "no request reached " + prose.Series(names),
		Message: ending + ", and nothing came through the proxy for " + prose.Series(hosts) + ". A client that ignores the " +
			"proxy would call the real server in every run, so no more runs were made.",
		Fix: proxyNeeds,
	}
	if isDistrusted {
		p.Message = ending + ". It opened a tunnel through the proxy and sent no request, " +
			"as a client does that rejects the certificate."
		p.Fix = trustNeeds
	}
	return p, true
}
