// Package orchestration is the state behind Alibaba Cloud's Resource Orchestration Service: stacks, whose resources
// are the sandbox's own networks, subnets, security groups, volumes and instances. It may import core and
// the services that have those, and makes them only through their rules.
package orchestration

import (
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/core"
)

// ROS's codes for a call that a stack refuses. Package template has those for a template.
const (
	StackNotFound    refusal.Code = "StackNotFound"
	ActionInProgress refusal.Code = "ActionInProgress"
)

// Definitions lists the service's resources, for [core.New].
func Definitions() []core.Definition {
	return []core.Definition{
		core.StateRules[Stack]{Verify: verifyStack, Awaits: (*Stack).awaited}.For(stacks),
		core.StateRules[Event]{Restore: restoreEvent}.For(events),
	}
}
