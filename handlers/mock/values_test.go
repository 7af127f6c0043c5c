package mock_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const petsAndBowls = `
  /pets:
    post:
      requestBody: &pet {content: {application/json: {schema: {$ref: "#/components/schemas/Pet"}}}}
      responses: {201: *pet}
    query: {responses: {204: {}}}
    additionalOperations: {PURGE: {responses: {204: {}}}}
  /pets/{id}:
    get: {responses: {200: *pet}}
    put: {requestBody: *pet, responses: {200: *pet}}
    patch:
      requestBody: {content: {application/json-patch+json: {schema: {type: object}}, application/merge-patch+json: {}}}
      responses: {200: *pet}
  /bowls:
    post:
      requestBody: {content: {application/json: {schema: {type: object}}}}
      responses: {201: &bowl {content: {application/json: {schema: {$ref: "#bowl"}}}}}
  /bowls/{id}:
    get: {responses: {200: *bowl}}
components:
  schemas:
    Pet:
      required: [kind]
      discriminator: {propertyName: kind}
      properties:
        id: {type: integer, readOnly: true}
        kind: {type: string}
        rank: {type: string, readOnly: true, default: new}
        created_at: {type: string, format: date-time, readOnly: true}
        chip: {type: string, format: int-or-string}
    Cat:
      allOf: [$ref: "#/components/schemas/Pet", {required: [lives], properties: {lives: {type: integer}}}]
    Bowl:
      $anchor: bowl
      required: [id, litres]
      properties: {id: {type: integer}, litres: {type: integer}}`

func TestASubtypeKeepsItsMembers(t *testing.T) {
	t.Parallel()
	c := serve(t, petsAndBowls)
	pet := "/pets/" + c.do(201, "POST /pets", `{"kind": "Cat", "lives": 9, "chip": 8080}`).at("id")
	assert.Regexp(t, `"chip":8080,.*"lives":9`, c.get(pet).text)

	const patch = "application/json-patch+json"
	c.do(200, "PATCH "+pet, `[{"op": "replace", "path": "/lives", "value": 8}]`, "Content-Type", patch)
	c.do(400, "PATCH "+pet, `[{"op": "replace", "path": "/lives", "value": "few"}]`, "Content-Type", patch)
	assert.Equal(t, "8", c.get(pet).at("lives"))
}

func TestAValueThatTheObjectCannotHoldIsRefused(t *testing.T) {
	t.Parallel()
	c := serve(t, petsAndBowls)
	assert.Contains(t, c.do(400, "POST /pets", `{"kind": "Cat", "lives": "many"}`).text, "lives")
	assert.Contains(t, c.do(400, "POST /bowls", `{"litres": "many"}`).text, "litres")
	c.do(400, "POST /pets", `"a cat"`)
	assert.Equal(t, "2", c.do(201, "POST /bowls", `{"litres": 2}`).at("litres"))
}

func TestReadOnlyMembersAreIgnored(t *testing.T) {
	t.Parallel()
	c := serve(t, petsAndBowls)
	const sent = `{"kind": "Pet", "id": 1, "rank": "boss", "created_at": "2001-01-01T00:00:00Z"}`
	made := c.do(201, "POST /pets", sent)
	assert.NotRegexp(t, `"id":1,|boss|2001-`, made.text)

	pet := "/pets/" + made.at("id")
	assert.Equal(t, made.text, c.do(200, "PUT "+pet, sent).text)
	assert.Equal(t, made.text, c.do(200, "PATCH "+pet, `{"rank": null, "created_at": 7}`).text)
	assert.Equal(t, made.text, c.do(200, "PATCH "+pet, `[{"op": "add", "path": "/rank", "value": "boss"}]`).text)
}

func TestAnyMethodOfTheSpecIsServed(t *testing.T) {
	t.Parallel()
	c := serve(t, petsAndBowls)
	c.do(204, "QUERY /pets", "")
	c.do(204, "PURGE /pets", "")
}
