package verdict

import (
	"errors"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/suggest"
	"github.com/onceplane/onceplane/lab/journal"
)

// Ignore excuses a rule: on one operation, or on all if Operation is empty.
type Ignore struct{ Rule, Operation string }

// Ignores reports whether any of the ignores excuses the rule on an operation of the API.
func Ignores(ignores []Ignore, rule, api, operation string) bool {
	return slices.ContainsFunc(ignores, func(ignore Ignore) bool {
		return ignore.Rule == rule && (ignore.Operation == "" || journal.Names(ignore.Operation, api, operation))
	})
}

// ParseIgnores reads values of the form RULE[:OPERATION]. A value may hold
// several, separated by commas. The operations are those that may be named; if they are nil,
// any may. More are the names of the caller's own rules.
func ParseIgnores(values, operations []string, more ...string) ([]Ignore, error) {
	var ignores []Ignore
	known := append(Rules(), more...)
	for item := range strings.SplitSeq(strings.Join(values, ","), ",") {
		item = strings.TrimSpace(item)
		if item == "" {
			continue
		}
		name, operation, narrowed := strings.Cut(item, ":")
		if !slices.Contains(known, name) {
			return nil, errors.New(suggest.Unknown("rule", name, known))
		}
		if narrowed && operations != nil && !slices.Contains(operations, operation) {
			return nil, errors.New(suggest.Unknown("operation", operation, operations))
		}
		ignores = append(ignores, Ignore{name, operation})
	}
	return ignores, nil
}
