package openapi

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// An Input is a request's values, with the types that the spec gives them.
type Input struct {
	// Values has the parameters that were sent.
	Values map[*Parameter]any
	// Body is nil if there is none, or if it is not JSON or a form.
	Body any
	// Upload has the name and the size of the file that was sent, if one was, under the names that APIs give them.
	Upload schema.Members
}

// ErrTooCostly refuses a body that may well be valid.
var ErrTooCostly = refusal.BadRequest.Errorf("The body %s.", schema.TooCostly)

// Read decodes a request and holds it against the spec. The error is a refusal that names each field that is wrong.
func (m *Match) Read(r *http.Request, body []byte) (*Input, error) {
	in := &Input{Values: map[*Parameter]any{}}
	var flaws []refusal.FieldError
	query := nest(r.URL.Query())
	for _, p := range m.Parameters {
		value, flaw := m.readParameter(p, r, query)
		if flaw != nil {
			flaw.Field = strings.TrimSuffix(p.Name+"."+flaw.Field, ".")
			flaws = append(flaws, *flaw)
		} else if value != nil {
			in.Values[p] = value
		}
	}
	flaw, err := m.readBody(in, r.Header.Get("Content-Type"), body)
	if err != nil {
		return in, err
	}
	if flaw != nil {
		flaw.Field = cmp.Or(flaw.Field, "body")
		flaws = append(flaws, *flaw)
	}
	return in, refusal.Invalid(flaws...)
}

// uncheckedHeaders are those that OpenAPI says to pass over, and those that other layers answer for.
var uncheckedHeaders = strings.Fields("accept content-type content-length authorization host if-match if-none-match")

func (m *Match) readParameter(p *Parameter, r *http.Request, query schema.Members) (any, *refusal.FieldError) {
	var sent any
	switch {
	case p.In == infer.InPath: // an id that is malformed is one that is not found
		return p.Schema.FromText(m.parameters[p.Name]), nil
	case p.In == infer.InQuery:
		sent = query[strings.TrimSuffix(p.Name, "[]")]
		if sent == nil && strings.Contains(p.Name, "[") && r.URL.Query().Has(p.Name) {
			sent = r.URL.Query().Get(p.Name)
		}
		if sent == nil && p.Schema.Is(schema.Object) { // its members may be parameters of their own
			return nil, nil
		}
	case p.In != infer.InHeader || isOneOf(p.Name, uncheckedHeaders):
		return nil, nil
	case r.Header.Get(p.Name) != "":
		sent = r.Header.Get(p.Name)
	}
	if sent == nil && p.Required && m.KeyPlace().Name != p.Name { // a missing key has a refusal of its own
		return nil, &refusal.FieldError{Message: schema.IsRequired}
	}
	if sent == nil || sent == "" {
		return nil, nil
	}
	if text, ok := sent.(string); ok && p.Schema.Is(schema.Array) && !strings.HasPrefix(text, "[") {
		sent = asValues(strings.Split(text, p.separator))
	}
	value := p.Schema.FromText(sent)
	return value, p.Schema.Check(value, schema.Request)
}
