package openapi

import (
	"fmt"

	"github.com/onceplane/onceplane/lab/infer"
)

// A Role is what an operation does to the mock's objects.
type Role string

// The roles.
const (
	Create Role = "create"
	Get    Role = "get"
	List   Role = "list"
	Update Role = "update"
	Delete Role = "delete"
	Action Role = "action" // any other write
	Read   Role = "read"   // any other read
)

var roles = []Role{Create, Get, List, Update, Delete, Action, Read}

// Writes reports whether an operation of this role can have an effect.
func (r Role) Writes() bool { return r != Get && r != List && r != Read }

// A survey is the spec's paths, from which each operation's role is guessed.
type survey struct {
	*Spec
	corrections *infer.API
	byPath      map[string][]*Operation // by [path.key]
	under       map[string][]*Operation // the same, for every path that theirs starts with
	hasItems    map[string]bool         // the paths that go on with a parameter
	collections map[string]*Collection
}

func (s *Spec) findRoles(corrections *infer.API) error {
	v := &survey{s, corrections, map[string][]*Operation{}, map[string][]*Operation{}, map[string]bool{}, map[string]*Collection{}}
	for _, op := range s.Operations {
		if err := op.readCorrection(); err != nil {
			return fmt.Errorf("%s: %w", op.Name, err)
		}
		v.byPath[op.steps.key()] = append(v.byPath[op.steps.key()], op)
		start := ""
		for _, step := range op.steps {
			v.under[start], v.hasItems[start] = append(v.under[start], op), v.hasItems[start] || step.word == ""
			start += "/" + step.word
		}
		v.under[start] = append(v.under[start], op)
	}
	for _, op := range s.Operations {
		if err := v.assign(op); err != nil {
			return fmt.Errorf("%s: %w", op.Name, err)
		}
	}
	v.describeCollections()
	return nil
}

// A guess is a role, the path of the list or the singleton that it works on, and the reason.
type guess struct {
	role      Role
	at        path
	singleton bool
	why       string
}

func (v *survey) assign(op *Operation) error {
	g := v.guess(op)
	if op.fix.Role != "" {
		g.role, g.why = op.fix.Role, "x-onceplane says so"
		g.singleton = g.singleton && (g.role == Get || g.role == Update)
		if g.at == nil && (g.role == Create || g.role == List || len(op.steps.scope()) == 0) {
			g.at, g.singleton = op.steps, g.role == Get || g.role == Update
		} else if g.at == nil {
			g.at = v.listOf(op.steps.scope())
		}
	}
	if op.fix.Collection != "" {
		g.at, g.singleton = newRoute("", op.fix.Collection).steps, false
		if !op.steps.startsWith(g.at.scope()) {
			return fmt.Errorf("x-onceplane: the path does not start with %s, which the collection is under", g.at.scope())
		}
	}
	if op.Role, op.Why = g.role, g.why; g.role != Action && g.role != Read {
		op.Collection = v.collection(g.at, g.singleton)
		op.Collection.Operations = append(op.Collection.Operations, op)
	}
	return nil
}
