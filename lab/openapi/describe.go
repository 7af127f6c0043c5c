package openapi

import (
	"net/http"

	"github.com/onceplane/onceplane/lab/journal"
)

// Class says what happens when the operation is sent twice.
func (op *Operation) Class() journal.Class {
	switch {
	case !op.Role.Writes():
		return journal.ClassRead
	case op.Key != nil && op.Key.Required:
		return journal.ClassRequired
	case op.Key != nil && op.Key.UUID:
		return journal.ClassUUID
	case op.Key != nil:
		return journal.ClassOptional
	case op.IfMatch != nil && op.IfMatch.Required:
		return journal.ClassConditional
	case op.Role == Create && !op.NamesItem(): // whatever its method
		return journal.ClassRepeats
	case journal.IdempotentMethod(op.Method) || op.Role != Action:
		return journal.ClassReplace
	}
	return journal.ClassRepeats
}

// Describe returns the operation as the journal, the faults and the verdict know it.
func (op *Operation) Describe(label journal.Label) *journal.Operation {
	described := &journal.Operation{
		API: label.API, Qualified: label.Qualifies, ID: label.ID(op.Name),
		Class: op.Class(), UserAPI: true, AddNewFields: op.addNewFields,
		Endpoint: op.isEndpoint(), ReadByName: op.readByName && op.correction.Role == "",
		Creates: op.Role == Create, Deletes: op.Role == Delete || op.Role == Action && op.Method == http.MethodDelete,
		Idempotent: op.idempotent,
	}
	if op.Key != nil {
		described.KeyName = op.Key.Name
	}
	return described
}
