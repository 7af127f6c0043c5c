package mock_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const limitsSpec = `
openapi: 3.1.0
paths:
  /files:
    post:
      requestBody: {content: {application/json: {schema: {properties: {names: {type: array}, text: {}}}}}}
      responses: {201: {content: {application/json: {schema: {$ref: "#/File"}}}}}
    get:
      parameters:
        - {in: query, name: offset, schema: {type: integer}}
        - {in: query, name: limit, schema: {type: integer}}
        - {in: query, name: name, schema: {type: string}}
      responses: {200: {content: {application/json: {schema: {items: {$ref: "#/File"}}}}}}
  /rules:
    post:
      requestBody: {content: {application/json: {schema: {$ref: "#/Tree"}}}}
      responses: {201: {content: {application/json: {schema: {$ref: "#/Tree"}}}}}
File: {properties: {id: {type: integer}, name: {type: string}, text: {type: string}}}
Tree:
  properties: {id: {type: integer}, args: {items: {$ref: "#/Tree"}}}
  oneOf: [properties: {op: {const: a}}, properties: {op: {const: b}}, properties: {op: {const: c}}]
`

func TestAPageByOffsetIsWholeOrRefused(t *testing.T) {
	t.Parallel()
	c, _ := open(t, write(t, t.TempDir(), "spec.yaml", limitsSpec))
	text := strings.Repeat("é", 450_000)
	for i := range 20 {
		c.do("POST", "/files", fmt.Sprintf(`{"name": "%d", "text": %q}`, i/19, text)).is(201)
	}
	for _, query := range []string{"", "?name=0"} {
		assert.Contains(t, c.get("/files"+query).is(400).text, "limit of 16 MiB. Set limit to 18 or less.")
	}
	assert.Len(t, c.get("/files?limit=18").is(200).each("id"), 18)
	last := c.get("/files?offset=18").is(200)
	assert.Equal(t, []string{"0", "1"}, last.each("name"))
	assert.Equal(t, text, last.each("text")[1], "a long object is read in full")

	copies := fmt.Sprintf(`{"names": [%s"a"], "text": %q}`, strings.Repeat(`"a",`, 999), text)
	assert.Contains(t, c.do("POST", "/files", copies).is(413).text, "limit of 16 MiB")
}

func TestADeepTreeOfChoicesIsAnswered(t *testing.T) {
	t.Parallel()
	c, _ := open(t, write(t, t.TempDir(), "spec.yaml", limitsSpec))
	tree := func(leaf string) string {
		return strings.Repeat(`{"args":[`, 45) + leaf + strings.Repeat(`],"op":"c"}`, 45)
	}
	made := c.do("POST", "/rules", tree(`{"op":"b"}`)).is(201)
	assert.Equal(t, tree(`{"op":"b"}`), strings.Replace(made.text, `"id":`+made.at("id")+",", "", 1))
	assert.Contains(t, c.do("POST", "/rules", tree(`{"op":"d"}`)).is(400).text, strings.Repeat("args.0.", 45)+"op")

	wide := tree(strings.Repeat(`{"op":"c"},`, 300_000) + "{}")
	assert.Contains(t, c.do("POST", "/rules", wide).is(400).text, "limit of 2,000,000 steps")
	wider := tree(strings.Repeat("0,", 2_000_000) + "0")
	assert.Contains(t, c.do("POST", "/rules", wider).is(413).text, "limit of 2,000,000 names")
}
