package run

import (
	"maps"
	"strings"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/userapi"
	"github.com/onceplane/onceplane/lab/wire"
)

// This file has what the targets share, whose sandboxes have ports for the user's APIs.

// ownMachine is how the command reaches a port that listens on every interface.
const ownMachine = "http://127.0.0.1"

// Variables returns those by which a command reaches the ports.
func (l *Listening) Variables(ports *userapi.Ports) Variables {
	v := Variables{
		Env:          ports.Env(ownMachine, l.inherited),
		SetupEnv:     l.APIs.UpstreamEnv(),
		Placeholders: ports.Placeholders(ownMachine),
		Secrets:      ports.Secrets(),
	}
	if l.Certificate != nil {
		maps.Copy(v.Env, l.Ports.Authority.TrustEnv())
	}
	remote := l.APIs.RemoteHosts()
	if l.APIs.HasHosts() && remote != nil { // a script reaches the upstreams themselves
		direct := strings.Join(append(remote, v.Env["NO_PROXY"]), ",")
		v.SetupEnv = append(v.SetupEnv, "NO_PROXY="+direct, "no_proxy="+direct)
	}
	return v
}

// RemainsAt returns what the upstreams' responses say that they still have.
func RemainsAt(ports *userapi.Ports) Remains {
	remains := Remains{}
	for _, ref := range ports.Existing() {
		remains[ref] = Sound
	}
	return remains
}

// ArmUpstream arms a run's fault on an operation of an upstream.
func ArmUpstream(w *wire.Wire, spec fault.Spec) (fault.Fault, error) {
	if spec.Kind == fault.ErrorDuring {
		spec.Delay = new(fault.MaxDelay) // the next write ends it, or the end of the run
	}
	return userapi.ArmUpstream(w, spec, nil)
}
