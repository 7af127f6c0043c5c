package lab

import (
	"slices"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/suggest"
	"github.com/onceplane/onceplane/lab/verdict"
)

// A filter with a misspelt name would pick nothing, and so pass a test that expects nothing. These refuse it.

func (l *Lab) operationNames() (names []string) {
	for _, op := range l.Operations() {
		names = append(names, op.ID)
	}
	return names
}

// ParseIgnores is [verdict.ParseIgnores] for the operations of every API.
func (l *Lab) ParseIgnores(values []string) ([]verdict.Ignore, error) {
	if l.hasUpstream() {
		return verdict.ParseIgnores(values, nil)
	}
	return verdict.ParseIgnores(values, l.operationNames())
}

func (l *Lab) checkOperation(name string) error {
	if l.mayBeUpstreams(name) {
		return nil
	}
	return checkName("operation", "operation", name, l.operationNames())
}

func (l *Lab) checkKind(name string) error {
	var kinds []string
	for _, row := range l.Kinds() {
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
