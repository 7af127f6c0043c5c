package spec_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/handlers/spec"
	"github.com/onceplane/onceplane/lab/wire"
)

func TestNewFieldsAddsAMemberOnlyWhereALaterVersionCould(t *testing.T) {
	const named = `{type: object, properties: {a: {type: integer}}}`
	for name, c := range map[string]struct{ schema, want string }{
		"an object":             {named, `{"a":12345678901234567890,NEW}`},
		"the items of a list":   {`{type: array, items: ` + named + `}`, `[{"a":1,NEW},null,{"a":2,NEW}]`},
		"the parts of an allOf": {`{allOf: [` + named + `, {properties: {b: ` + named + `}}]}`, `{"b":{"a":1,NEW},NEW}`},
		"the values of a map":   {`{type: object, additionalProperties: ` + named + `}`, `{"x":{"a":1,NEW}}`},
		"a free-form object":    {`{type: object}`, `{"x":{"a":1}}`},
		"a map with one name":   {`{properties: {a: {type: integer}}, additionalProperties: {type: integer}}`, `{"a":1}`},
		"a closed object":       {`{properties: {b: ` + named + `}, additionalProperties: false}`, `{"b":{"a":1,NEW}}`},
		"an object or a map":    {`{oneOf: [` + named + `, {type: object}]}`, `{"a":1}`},
		"an unknown member":     {named, `{"x":{"a":1},NEW}`},
		"what is not JSON":      {named, `{"a":1`},
	} {
		t.Run(name, func(t *testing.T) {
			document, err := spec.Load([]byte(`{openapi: 3.0.3, paths: {/a: {get: {responses: {'200': {content: {application/json: {schema: ` + c.schema + `}}}}}}}}`))
			require.NoError(t, err)
			sent := strings.ReplaceAll(c.want, ",NEW", "")

			changed := document.Routes[0].AddNewFields(http.StatusOK, []byte(sent))

			assert.Equal(t, strings.ReplaceAll(c.want, "NEW", `"`+wire.NewMember+`":`+wire.NewValue), strings.TrimSpace(string(changed)))
			assert.Equal(t, sent, strings.TrimSpace(string(wire.WithoutNewMember(changed))))
			assert.Equal(t, sent, string(document.Routes[0].AddNewFields(http.StatusTeapot, []byte(sent))), "a status that the spec lacks")
		})
	}
}
