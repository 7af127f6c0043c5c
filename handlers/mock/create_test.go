package mock_test

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWithNoSchemaAResponseShowsWhatWasStored(t *testing.T) {
	t.Parallel()
	for name, response := range map[string]string{"any value": "JSON({})", "no content": "{description: ''}"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := serve(t, `
  /items/:
    post: {requestBody: &in JSON({required: [name], properties: {name: {type: string}}}), responses: &any {200: `+response+`}}
    get: {responses: *any}
  /items/{item_id}:
    parameters: [{name: item_id, in: path, schema: {type: integer}}]
    get: {responses: *any}
    put: {requestBody: *in, responses: *any}
    delete: {responses: *any}`)
			assert.Equal(t, "[]", c.get("/items/").text)
			first := c.do(200, "POST /items/", `{"name": "tea"}`)
			second := c.do(200, "POST /items/", `{"name": "tea"}`)
			assert.IsType(t, json.Number(""), first.value("id"))
			assert.NotEqual(t, first.at("id"), second.at("id"))
			assert.JSONEq(t, "["+first.text+","+second.text+"]", c.get("/items/").text)

			item := "/items/" + first.at("id")
			c.do(200, "PUT "+item, `{"name": "milk"}`)
			assert.JSONEq(t, `{"name": "milk", "id": `+first.at("id")+`}`, c.get(item).text)
			c.do(200, "DELETE "+item, "")
			c.do(404, "GET "+item, "")
		})
	}
}

func TestAnUntypedResponseHasTheEnvelopeOfItsExample(t *testing.T) {
	t.Parallel()
	c := serve(t, `
  /cats:
    post: {requestBody: JSON({type: object}), responses: {201: {content: {application/json: {example: {cat: {id: a}}}}}}}
    get: {responses: {200: {content: {application/json: {example: {data: [{id: a}]}}}}}}`)
	id := c.do(201, "POST /cats", `{"name": "Tom"}`).at("cat.id")
	assert.JSONEq(t, `{"data": [{"id": "`+id+`", "name": "Tom"}]}`, c.get("/cats").text)
}

func TestAPutKeepsANameThatIsNotItsID(t *testing.T) {
	t.Parallel()
	c := serve(t, `
  /cats/{id}:
    put: {requestBody: &cat JSON({properties: {name: {type: string}}}), responses: {200: *cat}}
    get: {responses: {200: *cat}}`)
	c.do(200, "PUT /cats/7", `{"name": "Tom"}`)
	assert.JSONEq(t, `{"name": "Tom"}`, c.get("/cats/7").text)
}

func TestLocationHasTheServerOfTheRead(t *testing.T) {
	t.Parallel()
	c := serve(t, `
  /files:
    post: {servers: [{url: /up}], responses: {201: &file JSON({properties: {id: {type: integer}}})}}
  /files/{id}/info:
    get: {servers: [{url: "https://files.test/down"}], responses: {200: *file}}
servers: [{url: /v1}]`)
	made := c.do(201, "POST "+strings.TrimSuffix(c.url, "/v1")+"/up/files", "")
	assert.Equal(t, made.text, c.get(made.header.Get("Location")).text)
}

const shelves = `
  /v1/shelves:
    post:
      parameters: [{name: shelfId, in: query, schema: {type: string}}]
      requestBody: &named JSON({type: object, properties: {name: {type: string}, theme: {type: string}}})
      responses: {200: *named}
  /v1/shelves/{shelf}:
    get: {responses: {200: *named}}
    patch: {requestBody: *named, responses: {200: *named}}
  /v1/shelves/{shelf}/books:
    post:
      requestBody: *named
      responses: &operation {200: JSON({properties: {name: {type: string}, done: {type: boolean}, response: {type: object}}})}
  /v1/shelves/{shelf}/books/{book}:
    get: {responses: {200: *named}}
  /v1/operations/{operation}:
    get: {responses: *operation}`

func TestANameMayBeAWholePath(t *testing.T) {
	t.Parallel()
	c := serve(t, shelves)
	c.do(200, "POST /v1/shelves", `{"name": "shelves/s1", "theme": "one"}`)
	c.do(200, "POST /v1/shelves?shelfId=s2", `{"theme": "two"}`)
	c.do(200, "POST /v1/shelves", `{"name": "s3"}`)
	c.do(200, "PATCH /v1/shelves/s2", `{"theme": "new"}`)
	assert.JSONEq(t, `{"name": "shelves/s1", "theme": "one"}`, c.get("/v1/shelves/s1").text)
	assert.JSONEq(t, `{"name": "shelves/s2", "theme": "new"}`, c.get("/v1/shelves/s2").text)
	assert.JSONEq(t, `{"name": "s3"}`, c.get("/v1/shelves/s3").text)
	assert.Equal(t, "one", c.get("/v1/shelves/shelves%2Fs1").at("theme"))

	fresh := c.do(200, "POST /v1/shelves", `{}`)
	assert.Equal(t, fresh.text, c.get("/v1/"+fresh.at("name")).text)

	operation := c.get("/v1/" + c.do(200, "POST /v1/shelves/s1/books", `{"theme": "sea"}`).at("name"))
	assert.Equal(t, "true", operation.at("done"))
	assert.Regexp(t, `^shelves/s1/books/[^/]+$`, operation.at("response.name"))
	assert.Equal(t, "sea", c.get("/v1/"+operation.at("response.name")).at("theme"))
}

func TestAParameterMaySpanSegments(t *testing.T) {
	t.Parallel()
	c := serve(t, `
  /v1/{parent=shelves/*}/books:
    post: {requestBody: &book JSON({properties: {name: {type: string}, uid: {type: string}, title: {}}}), responses: {200: *book}}
    get: {responses: {200: JSON({type: array})}}
  /v1/{name}:
    get:
      parameters: [{name: name, in: path, required: true, schema: {type: string, pattern: "^shelves/[^/]+/books/[^/]+$"}}]
      responses: {200: *book}
  /v1/{name=shelves/*/books/*}:lend:
    post: {}`)
	made := c.do(200, "POST /v1/shelves/s1/books", `{"title": "Dune"}`)
	name := made.at("name")
	assert.Regexp(t, `^shelves/s1/books/[^/]+$`, name)
	assert.Equal(t, made.text, c.get("/v1/"+name).text)
	assert.Equal(t, made.text, c.get("/v1/"+url.PathEscape(name)).text)
	assert.Equal(t, []string{name}, c.get("/v1/shelves/s1/books").each("name"))
	c.do(200, "POST /v1/"+name+":lend", "")
	c.do(404, "POST /v1/shelves/s1/books/none:lend", "")
}

func TestAnOperationNamesWhatItMade(t *testing.T) {
	t.Parallel()
	const paths = `
  /disks:
    post:
      responses: &operation
        202: JSON({properties: {id: {type: string}, state: {enum: [pending, success]}, MEMBER: {properties: {id: {type: string, example: other}}}}})
  /disks/{id}:
    get: {responses: {200: JSON({properties: {id: {type: string}, size: {type: integer}}})}}
`
	for _, member := range []string{"reference", "target", "about"} {
		spec := strings.Replace(paths, "MEMBER", member, 1)
		c := serve(t, spec)
		c.get("/disks/" + c.do(202, "POST /disks", "").at(member+".id"))

		c = serve(t, spec+"  /operations/{id}: {get: {responses: *operation}}")
		operation := c.do(202, "GET /operations/"+c.do(202, "POST /disks", "").at("id"), "")
		c.get("/disks/" + operation.at(member+".id"))
	}
}

func TestAcceptGetsTheExampleOfItsMediaType(t *testing.T) {
	t.Parallel()
	c := serve(t, `
  /rows:
    post: {}
    get:
      responses: {200: {content: {application/json: {schema: {type: array}}, text/csv: {example: "id,name\n1,tea\n"}}}}`)
	csv := c.do(200, "GET /rows", "", "Accept", "text/csv")
	assert.Equal(t, "text/csv", csv.header.Get("Content-Type"))
	assert.Equal(t, "id,name\n1,tea\n", csv.text)
	assert.Equal(t, "application/json", c.get("/rows").header.Get("Content-Type"))
}
