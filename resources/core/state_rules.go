package core

import "github.com/onceplane/onceplane/resources/db"

// StateRules are what a saved state needs to know of a kind, beyond its [Kind]. A state may have been edited by hand,
// and its resources pass through no create. So Verify and Restore repeat what a create checks and takes.
type StateRules[T any] struct {
	// Verify refuses a resource by its own fields. It runs before every other hook, of any resource.
	Verify func(*T) error
	// Restore refuses a resource by the others, which are all stored by then, and takes its address.
	Restore func(*Tx, *T) error
	// Secret points at a secret that the document holds. A state leaves it empty, and a copy gets a new one.
	Secret func(*T) *string
	// Awaits lists the operations that the resource passes to [Tx.Await]. A state keeps them even once they have ended.
	Awaits func(*T) []string
}

// For attaches the rules to the [*Kind] or [*Machine] of T, for [New].
func (s StateRules[T]) For(definition Definition) Definition {
	_ = definition.storage().(*Kind[T]) // another type is a mistake that must show at the start
	var rules stateRules
	if s.Verify != nil {
		rules.verify = func(r resource) error { return apply(s.Verify, r) }
	}
	if s.Restore != nil {
		rules.restore = func(tx *Tx, e *entry) error { return s.Restore(tx, valueOf[T](e)) }
	}
	if s.Secret != nil {
		rules.secret = func(r resource) *string { return apply(s.Secret, r) }
	}
	if s.Awaits != nil {
		rules.awaits = func(r resource) []string { return apply(s.Awaits, r) }
	}
	return withRules{definition, rules}
}

// stateRules are [StateRules] without the type parameter.
type stateRules struct {
	verify  func(resource) error
	restore func(*Tx, *entry) error
	secret  func(resource) *string
	awaits  func(resource) []string
}

type withRules struct {
	Definition
	rules stateRules
}

// unwrap returns the [*Kind] or [*Machine] in a definition, and its rules.
func unwrap(definition Definition) (_ Definition, rules stateRules) {
	for {
		switch wrapped := definition.(type) {
		case inService:
			definition = wrapped.Definition
		case withRules:
			definition = wrapped.Definition
			rules = wrapped.rules
		default:
			return definition, rules
		}
	}
}

func (c *Cloud) rulesOf(resourceType string) stateRules {
	_, rules := unwrap(c.definitions[resourceType])
	return rules
}

// A restorable is a [Kind], as a state's checks see it.
type restorable interface {
	check(*Tx, *entry) error
	builtinIDs(*db.Sandbox) []string
	// derived encodes the resource with the fields that follow from other resources computed anew.
	derived(*Tx, *entry) ([]byte, error)
}

func (k *Kind[T]) builtinIDs(sandbox *db.Sandbox) (ids []string) {
	all := k.builtins(sandbox)
	for i := range all {
		ids = append(ids, meta(&all[i]).ID)
	}
	return ids
}

func (k *Kind[T]) derived(tx *Tx, e *entry) ([]byte, error) {
	if k.Refresh == nil {
		return e.document, nil
	}
	r := new(*valueOf[T](e))
	if err := k.Refresh(tx, r); err != nil {
		return nil, err
	}
	return k.encode(asResource(r))
}

// A stateMachine is a [Machine], as a state's checks see it.
type stateMachine interface {
	// through is the status while an action runs, if it has one.
	through(action string) (status string, known bool)
	// needsOperation reports whether only the end of an operation can take the resource out of its status.
	needsOperation(resource) bool
	listed() bool
}

func (m *Machine[T]) through(name string) (string, bool) {
	action, err := m.action(name)
	return action.Through, err == nil
}

func (m *Machine[T]) needsOperation(r resource) bool {
	status := r.Meta().Status
	passes := func(name string) bool {
		action, _ := m.action(name) // the machine has it
		return action.Through == status && action.To != status
	}
	for name := range m.Actions {
		if passes(name) {
			return true
		}
	}
	return passes(createAction) || passes(deleteAction) || apply(m.Next, r) != ""
}

func (m *Machine[T]) listed() bool { return !m.Unlisted }

// machineOf returns nil for a type that has no operations.
func (c *Cloud) machineOf(resourceType string) stateMachine {
	definition, _ := unwrap(c.definitions[resourceType])
	machine, _ := definition.(stateMachine)
	return machine
}
