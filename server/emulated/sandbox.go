package emulated

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/proxy"
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/userapi"
	"github.com/onceplane/onceplane/lab/wire"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/objects"
	"github.com/onceplane/onceplane/resources/sandbox"
)

// A runSandbox is the [run.Sandbox] of the emulator.
type runSandbox struct {
	own    *sandbox.Sandbox
	ports  *userapi.Ports
	target *Target
}

func (s *runSandbox) Wire() *wire.Wire                  { return s.own.Wire }
func (s *runSandbox) HostLog() userapi.HostLog          { return s.ports.HostLog() }
func (s *runSandbox) Failed() <-chan struct{}           { return s.ports.Failed() }
func (s *runSandbox) Intercept(take func(*proxy.Write)) { s.ports.Intercept(take) }
func (s *runSandbox) Close(ctx context.Context) error   { return s.own.Delete(ctx) }

func (s *runSandbox) Arm(spec fault.Spec) (fault.Fault, error) {
	if s.target.server.APIs.MayBeUpstreams(spec.Operation) {
		return run.ArmUpstream(s.own.Wire, spec)
	}
	return s.own.Arm(spec)
}

func (s *runSandbox) UnknownRoutes() []run.UnknownRoute {
	unknown := s.target.strays.take()
	for _, e := range s.own.Journal.Snapshot().Entries {
		noRoute := e.Status == http.StatusNotFound || e.Status == http.StatusMethodNotAllowed
		api := s.target.server.APIs.ByName(e.Operation.API)
		if api == nil || api.IsUpstream() || e.Operation.ID != "" || !noRoute {
			continue
		}
		route := run.UnknownRoute{
			Request: api.Label.ID(e.Method + " " + e.Path),
			Nearest: api.Spec.Nearest(e.Method, e.Path),
		}
		if !slices.Contains(unknown, route) {
			unknown = append(unknown, route)
		}
		if len(unknown) >= mostStrays {
			break
		}
	}
	return unknown
}

func (s *runSandbox) Variables() run.Variables {
	credentials := core.CredentialsOf(s.own.Sandbox)
	v := s.target.config.Listening.Variables(s.ports)
	maps.Copy(v.Env, s.own.OwnEnv(s.target.url))
	maps.Copy(v.Placeholders,
		map[string]string{"{url}": s.target.url, "{token}": credentials.Token, "{project}": s.own.Project})
	v.Secrets = append(v.Secrets, credentials.Token, credentials.AzureAccessKey,
		credentials.ROSAccessKeySecret, credentials.GREMKey)
	return v
}

// The statuses of a ROS stack that is gone, and of one that was left half made.
const (
	deletedStack = "DELETE_COMPLETE"
	failedStack  = "CREATE_FAILED"
)

func (s *runSandbox) Remains() (run.Remains, error) {
	if err := s.own.FinishOperations(time.Second); err != nil {
		return nil, err
	}
	statuses, err := s.own.Statuses()
	remains := run.RemainsAt(s.ports)
	for id, status := range statuses {
		switch status {
		case deletedStack, objects.Removed:
		case core.Errored, failedStack:
			remains[id] = run.InError
		default:
			remains[id] = run.Sound
		}
	}
	return remains, err
}
