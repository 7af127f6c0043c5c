package orchestration

import (
	"cmp"
	"fmt"
	"time"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/orchestration/template"
)

const defaultTimeout = 60 // minutes

// A Stack is a template, and the resources that were made from it. A deleted one stays, as DELETE_COMPLETE.
type Stack struct {
	api.Resource
	Region           string `json:"region"`
	StatusReason     string `json:"status_reason"`
	Tags             []Tag  `json:"tags"`
	DisableRollback  bool   `json:"disable_rollback"`
	TimeoutInMinutes int    `json:"timeout_in_minutes"`
	// ChangedAt is when the last update was accepted.
	ChangedAt time.Time `json:"changed_at,omitzero"`

	Blueprint *Blueprint `json:"blueprint"`
	// Members are in the order in which they were begun.
	Members []*Member `json:"members"`
	// Outputs have their values as of the last create, update or rollback that completed.
	Outputs  []template.Output `json:"outputs"`
	Progress Progress          `json:"work"`
}

// Progress is what a stack remembers from one step to the next.
type Progress struct {
	Phase phase `json:"phase"`
	// Fallback is the blueprint that an update rolls back to, if it can.
	Fallback *Blueprint `json:"fallback,omitzero"`
	// Replace lets a resource that cannot be changed in place be made anew.
	Replace  bool      `json:"replace,omitzero"`
	Deadline time.Time `json:"deadline,omitzero"`
	// Failure is why the phase will fail, once the operations under way have ended.
	Failure string `json:"failure,omitzero"`
	// Computed is the [template.Evaluator.Computed] of the phase so far.
	Computed int `json:"computed,omitzero"`
}

// failf notes why the phase will fail, unless there is an earlier cause.
func (p *Progress) failf(format string, args ...any) {
	p.Failure = cmp.Or(p.Failure, fmt.Sprintf(format, args...))
}

// A Tag is a label on a stack or a resource.
type Tag struct {
	Key   template.Text `json:"Key"`
	Value template.Text `json:"Value"`
}

// stepAction moves a stack on, whatever its phase. The stack sets its own status, so no action has one.
const stepAction = "step"

var stacks = &core.Machine[Stack]{
	Kind:     &core.Kind[Stack]{Type: "stack", Bulk: "blueprint", Parent: func(s *Stack) string { return s.Region }},
	Unlisted: true,
	Actions: map[string]core.Action[Stack]{
		"create":   {Finish: advance, Undo: abort},
		stepAction: {Finish: advance, Undo: abort},
	},
	Next: func(s *Stack) string {
		if inProgress.is(s.Status) {
			return stepAction
		}
		return ""
	},
}

// begin starts a phase, in which no member has yet been matched with the blueprint.
func (s *Stack) begin(tx *core.Tx, p phase, reason string) error {
	s.Progress = Progress{Phase: p}
	for _, m := range s.Members {
		m.Wanted = false
	}
	return s.enter(tx, inProgress, reason)
}

func (s *Stack) enter(tx *core.Tx, to state, reason string) error {
	s.Status = s.Progress.Phase.status(to)
	s.StatusReason = reason
	return s.addEvent(tx,
		Event{Resource: api.Resource{Name: s.Name, Status: s.Status}, Type: stackType, PhysicalID: s.ID, Reason: reason})
}
