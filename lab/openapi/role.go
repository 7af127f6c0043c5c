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
	listWords   map[string]bool         // the words that those paths end in
	endings     map[ending]bool
	collections map[string]*Collection
	// nounsNameIDs says that the spec's habit is to write /orders/{order}.
	nounsNameIDs bool
}

// An ending is an operation's method, and the word that its path ends in.
type ending struct{ method, word string }

func (s *Spec) findRoles(corrections *infer.API) error {
	v := &survey{
		Spec: s, corrections: corrections, byPath: map[string][]*Operation{}, under: map[string][]*Operation{},
		hasItems: map[string]bool{}, listWords: map[string]bool{}, endings: map[ending]bool{},
		collections: map[string]*Collection{},
	}
	for _, op := range s.Operations {
		v.index(op)
	}
	for _, op := range s.Operations {
		if err := v.assign(op); err != nil {
			return fmt.Errorf("%s: %w", op.Name, err)
		}
	}
	v.describeCollections()
	return nil
}

func (v *survey) index(op *Operation) {
	key := ""
	for i, step := range op.steps {
		v.under[key] = append(v.under[key], op)
		v.hasItems[key] = v.hasItems[key] || step.word == ""
		if step.word == "" {
			v.listWords[last(op.steps[:i]).word] = true
		}
		key += "/" + step.word
	}
	v.under[key] = append(v.under[key], op)
	v.byPath[key] = append(v.byPath[key], op)
	v.endings[ending{op.Method, last(op.steps).word}] = true
}

func (v *survey) assign(op *Operation) error {
	if err := op.readCorrection(); err != nil {
		return err
	}
	g, err := v.correctGuess(op, v.guess(op))
	if err != nil {
		return err
	}
	op.Role = g.role
	op.Why = g.why
	if g.role == Action || g.role == Read {
		return nil
	}
	op.Collection = v.collection(g.at, g.singleton)
	op.Clears = g.role == Delete && len(op.steps) == len(g.at) && !op.Collection.Singleton
	if !op.Clears {
		op.Collection.Operations = append(op.Collection.Operations, op)
	}
	return nil
}

// operation returns nil if the path has no such method.
func (v *survey) operation(method string, at path) *Operation {
	return first(v.byPath[at.key()], func(op *Operation) bool { return op.Method == method })
}

func (v *survey) has(method string, at path) bool { return v.operation(method, at) != nil }

// isAlone reports whether an operation's path has no other.
func (v *survey) isAlone(op *Operation) bool { return len(v.byPath[op.steps.key()]) == 1 }

// listOf is the path of the list that an item is in. An id may take several parameters, as in /repos/{owner}/{repo}.
func (v *survey) listOf(item path) path {
	list := item.parent()
	for list.endsInParameter() && v.byPath[list.key()] == nil {
		list = list.parent()
	}
	return list
}
