package core

// A Definition is a [*Kind] or a [*Machine]. [StateRules.For] and [InService] add to one.
type Definition interface{ definition() resourceType }

// A resourceType is all that the cloud knows of one type of resource, without its type parameter.
type resourceType struct {
	anyKind
	machine anyMachine // nil if it has no operations
	service string

	// The hooks of its [StateRules]. Each may be nil.
	verify  func(resource) error
	restore func(*Tx, *entry) error
	secret  func(resource) *string
	awaits  func(resource) []string
}

func (t resourceType) definition() resourceType { return t }
func (k *Kind[T]) definition() resourceType     { return resourceType{anyKind: k} }
func (m *Machine[T]) definition() resourceType  { return resourceType{anyKind: m.Kind, machine: m} }

// InService files definitions under the name of their service, which is how a [Tally] shows them.
func InService(name string, definitions []Definition) (filed []Definition) {
	for _, d := range definitions {
		t := d.definition()
		t.service = name
		filed = append(filed, t)
	}
	return filed
}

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
func (s StateRules[T]) For(d Definition) Definition {
	t := d.definition()
	_ = t.anyKind.(*Kind[T]) // another type is a mistake that must show at the start
	t.verify = untyped(s.Verify)
	t.secret = untyped(s.Secret)
	t.awaits = untyped(s.Awaits)
	if s.Restore != nil {
		t.restore = func(tx *Tx, e *entry) error { return s.Restore(tx, valueOf[T](e)) }
	}
	return t
}

// untyped is nil for a nil hook.
func untyped[T, V any](hook func(*T) V) func(resource) V {
	if hook == nil {
		return nil
	}
	return func(r resource) V { return apply(hook, r) }
}
