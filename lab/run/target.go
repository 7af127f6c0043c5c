package run

import (
	"context"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/userapi"
	"github.com/onceplane/onceplane/lab/wire"
)

// A Target is the API that a command runs against. It is safe for concurrent use.
type Target interface {
	Advice() Advice
	// Faults are those that it can arm.
	Faults() []fault.Row
	// Operations names all that it has. It returns nil if they are known only once they are called.
	Operations() []string
	// Specified returns those that a spec describes, for the contract report.
	Specified() []*journal.Operation
	// Open returns a fresh sandbox, for one run.
	Open() (Sandbox, error)
}

// A Sandbox is a target's part in one run.
type Sandbox interface {
	// Wire has the run's journal and faults.
	Wire() *wire.Wire
	Arm(fault.Spec) (fault.Fault, error)
	Variables() Variables
	// Remains lets the operations that are running end, and returns the resources that then exist.
	Remains() (Remains, error)
	// UnknownRoutes returns requests for paths that the API does not have. It may include those of other
	// sandboxes that are open, since such a request need not say whose it is.
	UnknownRoutes() []UnknownRoute
	HostLog() userapi.HostLog
	// Failed is closed once an upstream has failed by itself.
	Failed() <-chan struct{}
	Close(context.Context) error
}

// Variables are how a command reaches its sandbox.
type Variables struct {
	Env map[string]string
	// SetupEnv are further variables for --setup alone, as NAME=value.
	SetupEnv []string
	// Placeholders are filled into --env, by names such as {url}.
	Placeholders map[string]string
	// Secrets are kept out of the report.
	Secrets []string
}

// Remains are the resources that exist at the end of a run, by their effect's Ref.
type Remains map[string]Condition

// A Condition is the state in which a resource was left.
type Condition int

// The conditions.
const (
	Gone Condition = iota
	Sound
	InError
)

// An UnknownRoute is a request for a path that does not exist.
type UnknownRoute struct {
	Request string // its method and path
	Nearest string // the route that is most like it, if any is
}

func (u UnknownRoute) String() string {
	if u.Nearest == "" {
		return u.Request
	}
	return u.Request + " (the nearest route is " + u.Nearest + ")"
}
