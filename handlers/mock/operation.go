package mock

import (
	"slices"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/openapi"
)

// An operation is one of the spec's, as the journal, the faults and the verdict know it.
type operation struct {
	described *journal.Operation
	// withID stands in for an unkeyed create whose request gives the id. A retry of that makes no second object.
	withID *journal.Operation
}

// readsByPrimary names the operations that show each collection's objects.
func (m *Mock) readsByPrimary() map[*openapi.Collection][]string {
	reads := map[*openapi.Collection][]string{}
	for _, op := range m.spec.Operations {
		if op.Collection == nil || op.Role.Writes() {
			continue
		}
		primary := op.Collection.Primary
		for _, c := range append([]*openapi.Collection{primary}, primary.Gathers...) {
			reads[c] = append(reads[c], m.label.ID(op.Name))
		}
	}
	return reads
}

func (m *Mock) describe(op *openapi.Operation, reads map[*openapi.Collection][]string) *operation {
	described := op.Describe(m.label)
	described.Editable = op.IfMatch != nil && op.Role.Writes() && len(op.Chain) > 0
	described.Paged = op.Paging.Cursor != nil
	var made []*openapi.Collection
	if op.Role == openapi.Create {
		made = append(made, op.Collection.Primary)
	}
	for _, related := range op.CreatedResponse().Related {
		made = append(made, related.Of)
	}
	for _, c := range made {
		described.ConfirmingReads = slices.Concat(described.ConfirmingReads, reads[c])
		described.Async = described.Async || c.Lifecycle != nil && c.Lifecycle.Failed != ""
	}
	if op.Key != nil {
		described.Dialect = new(m.dialect(op))
	}
	if op.Role != openapi.Create || described.Class != journal.ClassRepeats {
		return &operation{described: described}
	}
	withID := *described
	withID.Class = journal.ClassReplace
	return &operation{described, &withID}
}
