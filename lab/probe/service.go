package probe

import (
	"slices"
	"time"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
)

// This file has what differs when the server is a service, which each run starts, and whose APIs are the run's.

func (o *Options) hasService() bool { return o.Service.URL != "" }

func (p *Probe) hasService() bool { return p.options.hasService() }

func (p *Probe) settleTime() time.Duration { return p.options.SettleTime() }

// startsEmpty reports whether the server may have forgotten the earlier runs.
func (p *Probe) startsEmpty() bool { return p.options.Setup != "" || p.hasService() }

// isOutgoing reports whether a request is the service's own.
func (p *Probe) isOutgoing(e *journal.Entry) bool {
	return p.hasService() && e.Operation.API != run.ServiceAPI
}

func (t *trial) outgoing() []journal.Entry {
	return slices.DeleteFunc(t.journal(), func(e journal.Entry) bool { return !t.isOutgoing(&e) })
}

func aService(p *Probe, _ *write) string {
	if !p.hasService() {
		return "the server is not a service of onceplane.yaml, whose restarts and outgoing calls the probe controls"
	}
	return ""
}
