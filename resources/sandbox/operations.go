package sandbox

import (
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/userapi"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/suggest"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/verdict"
)

// This file knows the operations by their names. A filter with a misspelt name is refused, since it would pick
// nothing, and so pass a test that expects nothing.

func (m *Manager) operationNames() (names []string) {
	for _, op := range m.Operations() {
		api := m.userAPIs.ByName(op.API)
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

// Operations returns the upstream's that are in the sandbox's journal, and then those of every API.
func (s *Sandbox) Operations() []*journal.Operation {
	if !s.Manager.userAPIs.HasUpstream() {
		return s.Manager.Operations()
	}
	var called []*journal.Operation
	seen := map[string]bool{}
	for _, op := range s.Manager.userAPIs.UpstreamOperations() {
		seen[op.ID] = true
	}
	for _, e := range s.Journal.Snapshot().Entries {
		op := e.Operation
		if op.Proxied && !seen[op.ID] {
			called = append(called, op)
			seen[op.ID] = true
		}
	}
	return append(called, s.Manager.Operations()...)
}

// mayBeUpstreams is true of any name that is not the emulator's, since an upstream's are known only once they are called.
func (m *Manager) mayBeUpstreams(operation string) bool {
	all := m.Operations()
	i := slices.IndexFunc(all, func(op *journal.Operation) bool { return op.IsNamed(operation) })
	return m.userAPIs.MayBeUpstreams(operation) && (i < 0 || all[i].Proxied)
}

// operationsWith returns the operations among which an upstream's name must be, or nil if a request may yet bring it.
// That is so for a method and a path, and for any name unless specs describe all that the upstreams take.
func (s *Sandbox) operationsWith(name string) []*journal.Operation {
	known := s.Operations()
	lacksSpec := func(api *userapi.API) bool { return api.Spec == nil }
	isDeclared := func(op *journal.Operation) bool { return op.IsNamed(name) && !op.Endpoint }
	switch {
	case slices.ContainsFunc(s.Manager.Operations(), isDeclared):
		return known
	case strings.Contains(name, " /"), s.Manager.HasEndpoint(), slices.ContainsFunc(s.Manager.userAPIs, lacksSpec):
		return nil
	}
	return known
}

// operationMeant returns the name in the journal of the operation that a user has in mind. They may write its name in
// any case, or a method and a path that one of their APIs takes. Other text is returned as it is.
func (s *Sandbox) operationMeant(text string) (string, error) {
	if len(s.Manager.userAPIs) == 0 {
		return text, nil
	}
	known := s.Operations()
	if slices.ContainsFunc(known, func(op *journal.Operation) bool { return op.IsNamed(text) }) {
		return text, nil
	}
	for _, op := range known {
		for _, spelling := range journal.Spellings(op.API, op.ID) {
			if op.UserAPI && strings.EqualFold(spelling, text) {
				return spelling, nil
			}
		}
	}
	ports, err := s.Ports()
	if err != nil {
		return "", err
	}
	name, err := ports.OperationAt(text)
	return name, FaultError(err)
}
