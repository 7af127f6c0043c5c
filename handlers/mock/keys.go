package mock

import (
	"fmt"
	"net/http"

	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/resources/db/store"
)

// keyScope is that of a sole mock's stored keys, whatever the user calls it.
const keyScope = "mock"

// dialect has the IETF draft's rules, for a key that belongs to one operation. No 5xx is stored.
func (m *Mock) dialect(op *openapi.Operation) idempotency.Dialect {
	d := idempotency.IETF()
	d.Name = keyScope
	d.Methods = nil
	d.KeyName = op.Key.Name
	d.Required = op.Key.Required
	d.Key = idempotency.HeaderKey(op.Key.Name)
	if op.Key.In != infer.InHeader {
		d.Key = foundKey
	}
	if op.Key.UUID {
		d.Format = idempotency.CheckUUID
	}
	d.Narrow = func(*http.Request) string { return op.Name }
	d.Fingerprint = func(r *http.Request, _ []byte) string { return pipeline.CallFrom(r.Context()).Entry.Fingerprint }
	d.ReplayHeaders = append(d.ReplayHeaders, "Operation-Location")
	for _, header := range op.CreatedResponse().Headers {
		d.ReplayHeaders = append(d.ReplayHeaders, header.Name)
	}
	d.Ending = func(response *idempotency.Response) idempotency.Ending {
		if response.Status >= http.StatusInternalServerError {
			return idempotency.Release
		}
		return idempotency.Complete
	}
	d.Refuse = func(w http.ResponseWriter, _ *http.Request, why *idempotency.Refusal) {
		m.send(w, op, keyProblem(op, why))
	}
	return d
}

// foundKey is a key in the query or the body, which Resolve has read.
func foundKey(r *http.Request, _ []byte) (idempotency.Key, error) {
	const longest = 255
	q := pipeline.CallFrom(r.Context()).State.(*request)
	if len(q.key) > longest || !store.IsText(q.key) {
		return idempotency.Key{}, fmt.Errorf("%s must be text of at most %d bytes", q.Key.Name, longest)
	}
	return idempotency.Key{Value: q.key}, nil
}

func keyProblem(op *openapi.Operation, why *idempotency.Refusal) refusal.Problem {
	p := refusal.Problem{Status: http.StatusBadRequest, Code: string(refusal.BadRequest), Detail: why.Error()}
	switch why.Outcome {
	case idempotency.InFlight:
		p.Status = http.StatusConflict
		p.Code = string(refusal.Conflict)
		p.Retryable = true
	case idempotency.Mismatch:
		p.Status = http.StatusUnprocessableEntity
		p.Code = string(refusal.ValidationFailed)
	case idempotency.KeyMissing:
		p.Detail = fmt.Sprintf("This operation needs %s in the %s. "+
			"Make one unique value for the request, such as a UUID, and send it with every retry.", op.Key.Name, op.Key.In)
		p.Errors = []refusal.FieldError{{Field: op.Key.Name, Message: schema.IsRequired}}
	case idempotency.KeyInvalid, idempotency.KeyFormat:
		p.Errors = []refusal.FieldError{{Field: op.Key.Name, Message: p.Detail}}
		p.Detail = op.Key.Name + ": " + p.Detail + "."
	default:
	}
	return p
}
