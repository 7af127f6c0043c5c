package openapi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAcceptPicksAMediaTypeThatCanBeMade(t *testing.T) {
	t.Parallel()
	response := load(t, `
  /report:
    get:
      responses:
        200:
          content:
            text/csv: {example: "a,b"}
            application/json: {schema: &report {properties: {a: {}, b: {}}}}
            application/hal+json: {schema: *report}
            application/xml: {schema: *report}`).Operations[0].Success
	const json = "application/json"
	for accept, want := range map[string]string{
		"":                                  json,
		"*/*":                               json,
		"text/csv":                          "text/csv",
		"Text/CSV; charset=utf-8":           "text/csv",
		"text/*":                            "text/csv",
		"text/csv, */*":                     "text/csv",
		"text/csv, application/json":        json,
		"text/csv, application/json;q=0.5":  "text/csv",
		"text/csv;q=0.5, application/*":     json,
		"text/csv;q=0":                      json,
		"application/hal+json":              "application/hal+json",
		"application/xml":                   json,
		"image/png":                         json,
		"text/html, image/gif, *; q=.2, ;;": json,
	} {
		assert.Equal(t, want, response.BodyFor(accept).MediaType, accept)
	}
}
