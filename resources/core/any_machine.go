package core

// anyMachine is a [Machine] without its type parameter.
type anyMachine interface {
	// end applies the success, or else the failure, of the resource's running operation.
	end(tx *Tx, e *entry, j *job, succeeded bool) error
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
