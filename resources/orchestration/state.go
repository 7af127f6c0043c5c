package orchestration

import (
	"fmt"
	"slices"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/core"
)

// What a saved state must keep to. A member's resource may be gone, since anyone can delete it through the cloud API.

func verifyStack(s *Stack) error {
	p := s.Progress.Phase
	switch {
	case s.Region == "":
		return refusal.Invalidf("region", "is required")
	case !slices.Contains(append(liveStatuses(), deleting.status(complete)), s.Status):
		return refusal.Invalidf("status", "%q is no status of a stack", s.Status)
	case !slices.Contains([]string{p.status(inProgress), p.status(complete), p.status(failed)}, s.Status):
		return refusal.Invalidf("work.phase", "must be the start of the status, %s", s.Status)
	case s.Blueprint == nil:
		return refusal.Invalidf("blueprint", "is required")
	}
	for i, m := range s.Members {
		if m == nil || types[m.Type] == nil {
			return refusal.Invalidf(fmt.Sprintf("members.%d.type", i), "must be a type that a template may have")
		}
		if !slices.Contains([]phase{creating, updating, deleting}, m.Phase) {
			return refusal.Invalidf(fmt.Sprintf("members.%d.phase", i), "must be %s, %s or %s", creating, updating, deleting)
		}
	}
	return refusal.Gather(s.Blueprint.verify("blueprint"), s.Progress.Fallback.verify("work.fallback"))
}

// verify passes a nil blueprint.
func (b *Blueprint) verify(field string) error {
	if b == nil {
		return nil
	}
	earlier := map[string]bool{}
	for i, r := range b.Resources {
		at := fmt.Sprint(field, ".resources.", i)
		switch {
		case types[r.Type] == nil:
			return refusal.Invalidf(at+".type", "must be a type that a template may have")
		case earlier[r.Name]:
			return refusal.Invalidf(at+".name", "an earlier resource has this name too")
		case slices.ContainsFunc(r.Needs, func(name string) bool { return !earlier[name] }):
			return refusal.Invalidf(at+".needs", "may name only resources that come before it")
		}
		earlier[r.Name] = true
	}
	return nil
}

func (s *Stack) awaited() (operations []string) {
	for _, m := range s.Members {
		if m.Operation != "" && !slices.Contains(operations, m.Operation) {
			operations = append(operations, m.Operation)
		}
	}
	return operations
}

func restoreEvent(tx *core.Tx, e *Event) error {
	if s, err := stacks.Find(tx, e.StackID); s != nil || err != nil {
		return err
	}
	return refusal.Invalidf("stack_id", "there is no stack with the id %q", refusal.Excerpt(e.StackID))
}
