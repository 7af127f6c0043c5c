package browser_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

const tangledSpec = `openapi: %s
info: {title: Tangle, version: '1'}
paths:
  /knots:
    post:
      operationId: tie
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Named'}}}}
      responses: {'201': {$ref: '#/components/responses/Tied'}}
components:
  responses:
    Tied: {description: It is tied.}
  schemas:
    Named: {allOf: [$ref: '#/components/schemas/Knot0', properties: {name: {type: string, example: reef}}]}
`

const knot = `    Knot%d:
      type: object
      required: [turns]
      properties:
        turns: {type: integer, format: int32, maximum: 9, default: 2, description: How many.}
`

// tangle writes a spec of 30 schemas. Each has a property for every schema that it leads to.
func tangle(t *testing.T, version string, leadsTo func(from, to int) bool) string {
	const knots = 30
	var text strings.Builder
	fmt.Fprintf(&text, tangledSpec, version)
	for from := range knots {
		fmt.Fprintf(&text, knot, from)
		for to := range knots {
			if leadsTo(from, to) {
				fmt.Fprintf(&text, "        to%d: {$ref: '#/components/schemas/Knot%[1]d'}\n", to)
			}
		}
	}
	path := filepath.Join(t.TempDir(), "tangle.yaml")
	rig.WriteFile(t, path, text.String())
	return path
}

// Unfolded whole, each of these specs has hundreds of millions of schemas.
func TestAWriteOpensWhenItsSchemasLeadToOneAnotherByManyRoutes(t *testing.T) {
	t.Parallel()
	for name, spec := range map[string]string{
		"in rings":     tangle(t, "3.0.3", func(int, int) bool { return true }),
		"with no ring": tangle(t, "3.1.0", func(from, to int) bool { return to > from }),
	} {
		t.Run(name, func(t *testing.T) {
			_, _, b := userDocs(t, "--spec="+spec)
			b.try("tie")
			body := "JSON.parse(" + valueOf(".body-param__text") + ")"
			assert.Equal(t, "reef", eval[string](b, body+".name"))
			assert.Equal(t, 2, eval[int](b, body+".to29.turns ?? -1"), "the nearest schemas are shown whole")

			b.paste("#search", " ")
			b.click(".models-control")
			eval[bool](b, `Array.from(document.querySelectorAll(".models button")).find((e) => e.innerText === "Knot7").click(), true`)
			b.until(`document.querySelector(".models").innerText.includes("to29")`)
		})
	}
}

// Swagger UI draws these with other components than it does those of OpenAPI 3.0.
func TestTheSchemasOfOpenAPI31CanBeRead(t *testing.T) {
	t.Parallel()
	_, _, b := userDocs(t, "--spec="+tangle(t, "3.1.0", func(from, to int) bool { return from == 0 && to == 1 }))
	b.try("tie")
	b.click(`.opblock-section-request-body [data-name="model"]`)
	b.click(`.opblock .json-schema-2020-12-property .json-schema-2020-12-expand-deep-button`)
	b.until(`document.querySelector(".opblock").innerText.includes("How many.")`)
	b.checkLayout("docs-schema-31")
}
