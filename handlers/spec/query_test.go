package spec_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/handlers/spec"
)

const listSpec = `{"openapi": "3.0.3", "paths": {"/boxes": {"get": {"parameters": [
	{"name": "limit", "in": "query", "schema": {"type": "integer", "minimum": 1, "maximum": 1000}},
	{"name": "cursor", "in": "query", "schema": {"type": "string"}},
	{"name": "name", "in": "query", "schema": {"type": "string"}},
	{"name": "status", "in": "query", "schema": {"type": "string"}}]}}}}`

// queryValidators returns this package's way to validate a query, and kin-openapi's own.
func queryValidators(t testing.TB) (own, filter func(*http.Request) error) {
	document, err := spec.Load([]byte(listSpec))
	require.NoError(t, err)
	route := document.Routes[0]
	own = func(r *http.Request) error {
		_, err := route.Validate(r, nil)
		return err
	}
	filter = func(r *http.Request) error {
		input := &openapi3filter.RequestValidationInput{Request: r, Options: &openapi3filter.Options{SkipSettingDefaults: true}}
		var all openapi3.MultiError
		for _, parameter := range route.Parameters {
			if err := openapi3filter.ValidateParameter(r.Context(), input, parameter.Value); err != nil {
				all = append(all, err)
			}
		}
		if all == nil {
			return nil
		}
		return all
	}
	return own, filter
}

// If this fails, openapi3filter has come closer to the released rules, and may be able to replace checkQuery.
func TestOpenapi3filterWouldChangeWhichQueriesAreAccepted(t *testing.T) {
	own, filter := queryValidators(t)
	for query, valid := range map[string]bool{"cursor=": true, "limit=0x10": false, "limit=1&limit=2": false} {
		r := httptest.NewRequest(http.MethodGet, "/boxes?"+query, nil)
		t.Log(query, own(r), filter(r))
		require.Equal(t, valid, own(r) == nil, query)
	}
}

func BenchmarkQuery(b *testing.B) {
	own, filter := queryValidators(b)
	r := httptest.NewRequest(http.MethodGet, "/boxes?limit=50&name=data", nil)
	for name, validate := range map[string]func(*http.Request) error{"own": own, "openapi3filter": filter} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				require.NoError(b, validate(r))
			}
		})
	}
}
