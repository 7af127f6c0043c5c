package userapi

import (
	"cmp"
	"fmt"
	"log/slog"
	"net"
	"slices"

	"github.com/onceplane/onceplane/lab/forward"
)

// This file has the APIs that a client reaches by their own host names, through a proxy.

// readHosts refuses a host that two APIs have.
func (apis APIs) readHosts() error {
	owners := map[forward.Pattern]*API{}
	for _, api := range apis {
		for _, host := range api.Description.Hosts {
			pattern, err := forward.ParsePattern(host)
			if err != nil {
				return api.Description.explain(err)
			}
			switch owners[pattern] {
			case nil:
				owners[pattern] = api
				api.Hosts = append(api.Hosts, pattern)
			case api:
			default:
				return api.Description.explain(fmt.Errorf("--host %q is another API's too; give each host to one", host))
			}
		}
	}
	return nil
}

func (a *API) hasHosts() bool { return len(a.Hosts) > 0 }

// HasHosts reports whether any API has fixed hosts. Their [Ports] then need an authority.
func (apis APIs) HasHosts() bool { return slices.ContainsFunc(apis, (*API).hasHosts) }

// openForward opens the proxy, if any API has hosts. It takes a free port, on the interface of the first such API.
func (p *Ports) openForward(cfg PortsConfig) (err error) {
	config := forward.Config{Authority: cfg.Authority, Logger: cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler))}
	for _, port := range p.All {
		if !port.API.hasHosts() {
			continue
		}
		host, _, _ := net.SplitHostPort(port.listening.Addr)
		config.Addr = cmp.Or(config.Addr, net.JoinHostPort(host, "0"))
		config.Routes = append(config.Routes, forward.Route{
			Name:    port.API.Label.API,
			Hosts:   port.API.Hosts,
			Handler: port.listening.Handler(),
		})
	}
	if config.Routes != nil {
		p.forward, err = forward.Open(config)
	}
	return err
}

// A HostLog is what came to the proxy for fixed hosts.
type HostLog struct {
	// Refused are the hosts that no API has.
	Refused []string
	// Contacts are by each API's name in the journal.
	Contacts map[string]forward.Contact
}

// HostLog is empty if no API has hosts.
func (p *Ports) HostLog() HostLog {
	if p.forward == nil {
		return HostLog{}
	}
	return HostLog{Refused: p.forward.Refused(), Contacts: p.forward.Contacts()}
}
