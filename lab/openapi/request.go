package openapi

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/xslices"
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

// ErrTooCostly refuses a request that may well be valid.
var ErrTooCostly = refusal.BadRequest.Errorf("The request %s.", schema.TooCostly)

// Read decodes a request and holds it against the spec. The error is a refusal that names each field that is wrong.
func (m *Match) Read(r *http.Request, body []byte) (*Input, error) {
	in := &Input{Values: map[*Parameter]any{}}
	var flaws []refusal.FieldError
	if strings.Count(r.URL.RawQuery, "&") >= maxFields {
		return in, refusal.BadRequest.Errorf("The query cannot be read: %v.", errTooManyFields)
	}
	values := m.values(r)
	for _, p := range m.Parameters {
		flaw := m.checkParameter(p, values[p])
		switch {
		case flaw != nil && flaw.Message == schema.TooCostly:
			return in, ErrTooCostly
		case flaw != nil:
			flaw.Field = strings.TrimSuffix(p.Name+"."+flaw.Field, ".")
			flaws = append(flaws, *flaw)
		case values[p] != nil && values[p] != "":
			in.Values[p] = values[p]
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

// checkParameter takes nil for one that was not sent.
func (m *Match) checkParameter(p *Parameter, value any) *refusal.FieldError {
	switch {
	case p.In == infer.InPath && !p.isCompound(): // an id that is malformed is one that is not found
		return nil
	case p.In == infer.InHeader && isOneOf(p.Name, uncheckedHeaders), value == "":
		return nil
	case value != nil:
		return p.Schema.Check(value, schema.Request)
	case !p.Required || m.KeyPlace().Name == p.Name: // a missing key has a refusal of its own
		return nil
	case p.Schema.Is(schema.Object) && p.In != infer.InHeader: // an empty one leaves no trace
		return p.Schema.Check(schema.Members{}, schema.Request)
	}
	return &refusal.FieldError{Message: schema.IsRequired}
}

func (op *Operation) parametersIn(in string) []*Parameter {
	return xslices.Where(op.Parameters, func(p *Parameter) bool { return p.In == in })
}

// values has the parameters that were sent. One that was sent empty is the empty string.
func (m *Match) values(r *http.Request) map[*Parameter]any {
	values := maps.Clone(m.inPath)
	declared := m.parametersIn(infer.InQuery)
	isUndeclaredExtra := func(f field) bool {
		return m.Parameter(infer.InQuery, f.name) == nil && m.isForOtherLayers(f.name)
	}
	if declared != nil {
		readFields(values, declared, slices.DeleteFunc(splitFields(r.URL.RawQuery, "&", queryText), isUndeclaredExtra))
	}
	for _, p := range m.Parameters {
		switch {
		case p.In == infer.InHeader && r.Header.Get(p.Name) != "" && !isOneOf(p.Name, uncheckedHeaders):
			values[p] = p.fromHeader(r.Header.Values(p.Name))
		case p.In == inCookie:
			readFields(values, []*Parameter{p}, p.cookies(r, m.parametersIn(inCookie)))
		case p.In == inQueryString && r.URL.RawQuery != "":
			values[p] = p.fromTexts([]text{pathText(r.URL.RawQuery)})
		}
	}
	return values
}

func (p *Parameter) fromHeader(lines []string) any {
	if !p.isCompound() {
		lines = lines[:1]
	}
	return p.fromTexts([]text{{strings.Join(lines, ","), strings.TrimSpace}})
}

// cookies returns those that are p's, among the declared ones. net/http would drop one with JSON in it.
func (p *Parameter) cookies(r *http.Request, declared []*Parameter) []field {
	separators := ";"
	decode := plainText
	if p.kind != "cookie" {
		decode = pathText
	}
	if p.kind != "cookie" && p.explodes && p.isCompound() && !p.isJSON { // as RFC 6570 joins them
		separators = ";&"
	}
	unquoted := func(raw string) text {
		if len(raw) > 1 && raw[0] == '"' && raw[len(raw)-1] == '"' && !p.isJSON {
			raw = raw[1 : len(raw)-1]
		}
		return decode(raw)
	}
	all := splitFields(strings.Join(r.Header.Values("Cookie"), ";"), separators, unquoted)
	return slices.DeleteFunc(all, func(f field) bool { return ownerOf(f.name, declared) != p })
}

// readPath reads the path's parameters by their styles. One that lacks its style's mark is read as it is.
func (m *Match) readPath(escapedPath string) {
	m.inPath = map[*Parameter]any{}
	escaped, isSpeltSo := m.match(split(escapedPath))
	written := func(name string) string {
		if isSpeltSo {
			return escaped[name]
		}
		return url.PathEscape(m.parameters[name])
	}
	var matrix []*Parameter
	var matrixText strings.Builder
	for _, step := range m.steps {
		p := m.Parameter(infer.InPath, step.parameter)
		if p == nil {
			continue
		}
		raw := written(p.Name)
		if p.kind == "label" {
			raw = strings.TrimPrefix(raw, ".")
		}
		m.inPath[p] = p.fromTexts([]text{pathText(raw)})
		if p.kind == "matrix" {
			matrix = append(matrix, p)
			matrixText.WriteString(raw)
		}
	}
	if strings.HasPrefix(matrixText.String(), ";") {
		readFields(m.inPath, matrix, splitFields(matrixText.String(), ";", pathText))
	}
	for p, value := range m.inPath {
		if p.kind == "label" || p.kind == "matrix" {
			m.parameters[p.Name] = cmp.Or(schema.Text(value), m.parameters[p.Name])
		}
	}
}
