package infer

import (
	"net/http"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/protocol"
)

// A variant is an operation as one request uses it. With no spec, only the request shows whether there is a key.
type variant struct {
	name, keyName, protocol string
	class                   journal.Class
	readByName, deletes     bool
	// declared is the spec's operation, if there is one.
	declared *journal.Operation
}

// operationOf returns the same pointer for requests that are alike.
func (a *API) operationOf(q *Request, access protocol.Access, keyName string) *journal.Operation {
	v := variant{name: q.Name, keyName: keyName, protocol: q.Call.Name, readByName: access == protocol.ReadByName}
	if access == protocol.Write {
		v.class = classOf(q.parsed.Request, keyName != "")
		v.deletes = q.Method == http.MethodDelete || naming.SoundsLikeDelete(q.Verb)
	}
	if q.declared != nil {
		v.declared = q.declared.Operation
		if !q.isSubOperation() && v.declared.Writes() == (access == protocol.Write) {
			return v.declared
		}
	}
	op := v.operation(a.Label)
	op.Idempotent = a.IsIdempotent(v.name)
	same, isKnown, _ := a.operations.PeekOrAdd(v, op)
	if isKnown {
		return same
	}
	return op
}

func (v variant) operation(label journal.Label) *journal.Operation {
	if v.declared != nil {
		label = v.declared.Label()
	}
	op := &journal.Operation{
		API:        label.API,
		Qualified:  label.Qualifies,
		ID:         label.ID(v.name),
		Class:      v.class,
		KeyName:    v.keyName,
		Protocol:   v.protocol,
		ReadByName: v.readByName,
		Deletes:    v.deletes,
		UserAPI:    true,
		Proxied:    true,
		Via:        v.declared,
	}
	if v.declared == nil {
		return op
	}
	op.Proxied = v.declared.Proxied
	op.AddNewFields = v.declared.AddNewFields
	if op.Writes() && v.declared.TakesKey() {
		op.Class = v.declared.Class
		op.KeyName = v.declared.KeyName
		op.Dialect = v.declared.Dialect
	}
	return op
}

func classOf(r *http.Request, keyed bool) journal.Class {
	tag := r.Header.Get("If-Match")
	switch {
	case keyed:
		return journal.ClassOptional
	case tag != "" && tag != "*":
		return journal.ClassConditional
	case journal.IdempotentMethod(r.Method):
		return journal.ClassReplace
	}
	return journal.ClassRepeats
}
