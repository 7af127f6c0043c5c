package mock_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/onceplanetest"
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

func TestAValidValueThatNoResponseCanHoldIsReported(t *testing.T) {
	t.Parallel()
	file := writeSpec(t, `
  /notes:
    post:
      operationId: add
      requestBody: &sent JSON({properties: {id: {type: integer}, title: {type: string}, price: {type: number}}})
      responses: {200: &note JSON({properties: {id: {type: integer}, title: {maxLength: 3}, price: {type: string}}})}
  /notes/{id}:
    get: {responses: {200: *note}}
    patch: {operationId: edit, requestBody: *sent, responses: {200: *note}}
  /answers: {post: {requestBody: *sent, responses: {200: *note}}}`)
	sandbox := onceplanetest.Start(t, onceplanetest.Spec(file))
	c := client{t, sandbox.APIURL}

	made := c.do(200, "POST /notes", `{"id": 0, "title": "tea", "price": 1.5}`)
	assert.Equal(t, "1.5", made.value("price"))
	c.do(200, "POST /answers", `{"title": "coffee"}`)
	assert.Empty(t, sandbox.Contract().Violations)

	c.do(200, "POST /notes", `{"title": "coffee"}`)
	c.do(200, "PATCH /notes/"+made.at("id"), `{"id": 5, "title": "coffee"}`)
	var reported []string
	for _, v := range sandbox.Contract().Violations {
		assert.Contains(t, v.Message, `sent for "title"`)
		reported = append(reported, v.Rule+" on "+v.Operation)
	}
	assert.Equal(t, []string{"invalid-response on add", "invalid-response on edit"}, reported)
}

func TestAGatewayOfProtobufGetsWhatItsClientsCanRead(t *testing.T) {
	t.Parallel()
	c := serve(t, `
  /users:
    post:
      requestBody: &user JSON({properties: {id: {type: string, format: int64}, nick: {type: string}}})
      responses: {200: *user}
  /users/{id}:
    get: {responses: {200: *user}}
    delete: {responses: {200: JSON({type: object, properties: {}})}}`)
	id := c.do(200, "POST /users", `{"id": "0"}`).at("id")
	assert.Regexp(t, `^[1-9]\d+$`, id)
	assert.NotEqual(t, id, c.do(200, "POST /users", `{"id": "0"}`).at("id"))
	assert.Equal(t, "{}", c.do(200, "DELETE /users/"+id, "").text)
}

func TestAParameterDoesNotReplaceAnObjectOfItsName(t *testing.T) {
	t.Parallel()
	c := serve(t, `
  /nodes:
    post:
      requestBody: &node JSON({properties: {id: {type: integer}, Version: {type: object, properties: {Index: {}}}}})
      responses: {200: *node}
  /nodes/{id}:
    patch: {parameters: [{name: version, in: query, schema: {type: integer}}], responses: {200: *node}}`)
	node := "/nodes/" + c.do(200, "POST /nodes", `{"Version": {"Index": 7}}`).at("id")
	assert.Equal(t, "7", c.do(200, "PATCH "+node+"?version=7", "").at("Version.Index"))
}
