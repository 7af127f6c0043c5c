package emulated

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/onceplane/onceplane/handlers/mock"
	"github.com/onceplane/onceplane/lab/fault"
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
	mock   *userapi.Port // may be nil
	target *Target
}

func (s *runSandbox) Wire() *wire.Wire                         { return s.own.Wire }
func (s *runSandbox) Arm(spec fault.Spec) (fault.Fault, error) { return s.own.Arm(spec) }
func (s *runSandbox) Failed() <-chan struct{}                  { return nil }
func (s *runSandbox) Close(ctx context.Context) error          { return s.own.Delete(ctx) }

func (s *runSandbox) UnknownRoutes() []run.UnknownRoute {
	unknown := s.target.strays.take()
	for _, e := range s.own.Journal.Snapshot().Entries {
		noRoute := e.Status == http.StatusNotFound || e.Status == http.StatusMethodNotAllowed
		if e.Operation.API != mock.API || e.Operation.ID != "" || !noRoute {
			continue
		}
		route := run.UnknownRoute{
			Request: e.Method + " " + e.Path,
			Nearest: s.target.config.Mock.Spec.Nearest(e.Method, e.Path),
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
	v := run.Variables{
		Env:          s.own.Env(s.target.url),
		Placeholders: map[string]string{"{url}": s.target.url, "{token}": credentials.Token, "{project}": s.own.Project},
		Secrets:      []string{credentials.Token, credentials.AzureAccessKey, credentials.ROSAccessKeySecret, credentials.GREMKey},
	}
	maps.Copy(v.Env, s.target.config.Listening.TrustEnv())
	if s.mock != nil {
		v.Placeholders["{api}"] = v.Env["ONCEPLANE_API_URL"]
		v.Secrets = append(v.Secrets, s.mock.Secrets()...)
	}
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
	remains := run.Remains{}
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
