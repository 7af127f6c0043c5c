package sandbox

import (
	"slices"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/suggest"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/verdict"
)

// A filter with a misspelt name would pick nothing, and so pass a test that expects nothing. These refuse it.

func (m *Manager) operationNames() (names []string) {
	for _, op := range m.Operations() {
		api := m.userAPIs.Named(op.API)
		if op.UserAPI && api != nil && api.Description.Name != "" {
			names = append(names, journal.Spellings(op.API, op.ID)...)
		} else {
			names = append(names, op.ID)
		}
	}
	return names
}

// HasEndpoint reports whether the mock has an endpoint of GraphQL or JSON-RPC, whose operations may have any name.
func (m *Manager) HasEndpoint() bool {
	return slices.ContainsFunc(m.Operations(), func(op *journal.Operation) bool { return op.Endpoint })
}

// operationsFor returns those among which the name must be, or nil if it need not.
func (m *Manager) operationsFor(name string) []*journal.Operation {
	if m.HasEndpoint() && !slices.Contains(m.operationNames(), name) {
		return nil
	}
	return m.Operations()
}

// ParseIgnores is [verdict.ParseIgnores] for the operations of every API.
func (m *Manager) ParseIgnores(values []string) ([]verdict.Ignore, error) {
	if m.userAPIs.HasUpstream() || m.HasEndpoint() {
		return verdict.ParseIgnores(values, nil)
	}
	return verdict.ParseIgnores(values, m.operationNames())
}

func (m *Manager) checkOperation(name string) error {
	if m.mayBeUpstreams(name) || m.operationsFor(name) == nil {
		return nil
	}
	return checkName("operation", "operation", name, m.operationNames())
}

func (m *Manager) checkKind(name string) error {
	var kinds []string
	for _, row := range m.Kinds() {
		kinds = append(kinds, string(row.Kind))
	}
	return checkName("fault", "kind of fault", name, kinds)
}

func checkName(field, noun, name string, known []string) error {
	if name == "" || slices.Contains(known, name) {
		return nil
	}
	return refusal.Invalidf(field, "%s", suggest.Unknown(noun, name, known))
}
