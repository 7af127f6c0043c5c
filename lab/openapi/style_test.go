package openapi_test

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/lab/openapi/source"
)

const formType = "application/x-www-form-urlencoded"

// send returns the values that were read as one JSON object, or else the refusal. The headers are names and values.
func send(t *testing.T, spec *openapi.Spec, target, body string, headers ...string) string {
	t.Helper()
	r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, target, nil)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Add(headers[i], headers[i+1])
	}
	match := spec.Match(r, r.URL.EscapedPath())
	require.NotNil(t, match, target)
	in, err := match.Read(r, []byte(body))
	if err != nil {
		return err.Error()
	}
	if in.Body != nil {
		return string(schema.Encode(in.Body))
	}
	values := schema.Members{}
	for p, value := range in.Values {
		values[p.Name] = value
	}
	return string(schema.Encode(values))
}

// The value of each kind has a 7 in a place where only a number fits.
var kinds = []struct{ schema, want string }{
	{`{type: integer}`, `7`},
	{`{type: array, items: {type: integer}}`, `[6,7]`},
	{`{type: object, properties: {x: {type: integer}, y: {type: integer}}}`, `{"x":6,"y":7}`},
}

func TestEveryStyleIsReadInEveryPlace(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		places, style string
		explode       bool
		written       [3]string // for each kind
	}{
		{"path header", "simple", false, [3]string{"7", "6,7", "x,6,y,7"}},
		{"path header", "simple", true, [3]string{"7", "6,7", "x=6,y=7"}},
		{"path", "label", false, [3]string{".7", ".6,7", ".x,6,y,7"}},
		{"path", "label", false, [3]string{"", ".6.7", ".x.6.y.7"}},
		{"path", "label", true, [3]string{".7", ".6.7", ".x=6.y=7"}},
		{"path", "matrix", false, [3]string{";p=7", ";p=6,7", ";p=x,6,y,7"}},
		{"path", "matrix", true, [3]string{";p=7", ";p=6;p=7", ";x=6;y=7"}},
		{"query cookie form parts", "form", false, [3]string{"p=7", "p=6,7", "p=x,6,y,7"}},
		{"query cookie form", "form", false, [3]string{"", "p=6%2C7", "p=x%2C6%2Cy%2C7"}},
		{"query cookie form parts", "form", true, [3]string{"p=7", "p=6&p=7", "x=6&y=7"}},
		{"cookie", "form", true, [3]string{"a=b; p=7", "p=6; p=7", "x=6; y=7"}},
		{"cookie", "cookie", true, [3]string{`p="7"`, "p=6; p=7", "x=6; y=7"}},
		{"query form", "spaceDelimited", false, [3]string{"p=7", "p=6%207", "p=x+6+y+7"}},
		{"query form", "pipeDelimited", false, [3]string{"p=7", "p=6%7C7", "p=x|6|y|7"}},
		{"query form", "pipeDelimited", true, [3]string{"p=7", "p=6&p=7", "x=6&y=7"}},
		{"query form", "deepObject", true, [3]string{"p=7", "p[0]=6&p[1]=7", "p%5Bx%5D=6&p[y]=7"}},
	} {
		for place := range strings.FieldsSeq(c.places) {
			for i, kind := range kinds {
				if c.written[i] == "" {
					continue
				}
				read := reader(t, place, fmt.Sprintf("style: %s, explode: %t", c.style, c.explode), kind.schema)
				name := place + " " + c.style + " " + c.written[i]
				assert.Equal(t, `{"p":`+kind.want+`}`, read(c.written[i]), name)
				if place != "path" || i > 0 { // a malformed id is one that is not found
					wrong := c.written[i][:strings.LastIndex(c.written[i], "7")] + "z"
					assert.Regexp(t, `\bp\b.*must be an integer`, read(wrong), name)
				}
			}
		}
	}
}

// reader returns a function that sends some text as the one parameter, p.
func reader(t *testing.T, place, style, described string) func(string) string {
	t.Helper()
	path := map[bool]string{true: "/a/{p}", false: "/a"}[place == "path"]
	operation := fmt.Sprintf("parameters: [{name: p, in: %s, required: true, %s, schema: %s}]", place, style, described)
	if place == "form" || place == "parts" {
		content := fmt.Sprintf("{schema: {properties: {p: %s}}, encoding: {p: {%s}}}", described, style)
		operation = fmt.Sprintf("requestBody: {content: {%s: %s, multipart/form-data: %[2]s}}", formType, content)
	}
	spec := load(t, fmt.Sprintf(" {%q: {post: {%s}}}", path, operation))
	return func(text string) string {
		switch place {
		case "path":
			return send(t, spec, "/a/"+text, "")
		case "query":
			return send(t, spec, "/a?"+text, "")
		case "header":
			return send(t, spec, "/a", "", "P", text)
		case "cookie":
			return send(t, spec, "/a", "", "Cookie", text)
		case "form":
			return send(t, spec, "/a", text, "Content-Type", formType)
		}
		var body bytes.Buffer
		parts := multipart.NewWriter(&body)
		for pair := range strings.SplitSeq(text, "&") {
			name, value, _ := strings.Cut(pair, "=")
			require.NoError(t, parts.WriteField(name, value))
		}
		require.NoError(t, parts.Close())
		return send(t, spec, "/a", body.String(), "Content-Type", parts.FormDataContentType())
	}
}

func TestAValueKeepsWhatOnlyLooksLikeItsStyle(t *testing.T) {
	t.Parallel()
	const words = `{type: array, items: {type: string}}`
	for _, c := range []struct{ place, style, schema, written, want string }{
		{"query", "explode: true", words, "p=Paris%2C%20TX", `["Paris, TX"]`},
		{"query", "explode: true", `{type: array, maxItems: 1}`, "p=a,b", `["a,b"]`},
		{"query", "explode: true", words, "p=a,b", `["a","b"]`},
		{"query", "explode: true", words, "p[]=a;b&p[]=c+d", `["a;b","c d"]`},
		{"query", "explode: false", words, "p=a%2Cb,c", `["a,b","c"]`},
		{"query", "explode: false", words, `p=["a","b"]`, `["a","b"]`},
		{"query", "explode: true", `{enum: [1, 2]}`, "p=1", `1`},
		{"query", "explode: true", `{type: [boolean, integer]}`, "p=1", `1`},
		{"query", "explode: true", `{additionalProperties: {type: integer}}`, "a=1&b[]=2", `{"a":1,"b":2}`},
		{"query", "explode: true", `{prefixItems: [{type: string}, {type: integer}], type: array}`, "p=1&p=2", `["1",2]`},
		{"query", "style: deepObject", `{properties: {ids: {items: {type: integer}}}}`, "p[ids]=1,2", `{"ids":[1,2]}`},
		{"path", "style: simple", words, "a%2Cb,c+d", `["a,b","c+d"]`},
		{"path", "style: label", `{type: number}`, ".1.5", `1.5`},
		{"header", "style: simple", words, "a, b%20", `["a","b%20"]`},
		{"header", "style: simple", `{type: string}`, "a, b", `"a, b"`},
		{"cookie", "style: form", `{type: string}`, "p=a%20b+c&d", `"a b+c&d"`},
		{"cookie", "style: cookie", `{type: string}`, "p=a%20b", `"a%20b"`},
		{"form", "contentType: text/plain", words, "p=a,b", `["a,b"]`},
		{"form", "explode: false", words, "p=", `[]`},
		{"form", "contentType: application/json", `{type: string}`, "p=%22a%22", `"a"`},
		{"parts", "contentType: application/json", `{items: {properties: {n: {}}}}`, `p={"n":1}&p={}`, `[{"n":1},{}]`},
	} {
		assert.Equal(t, `{"p":`+c.want+`}`, reader(t, c.place, c.style, c.schema)(c.written), c)
	}
}

func TestEachFieldFindsItsParameter(t *testing.T) {
	t.Parallel()
	spec := load(t, `
  /a:
    post:
      parameters:
        - {name: created, in: query, schema: {type: string}}
        - {name: "created[gte]", in: query, schema: {type: integer}}
        - {name: "filter[ids]", in: query, schema: {type: array, minItems: 2, items: {type: integer}}}
        - {name: js, in: query, content: {application/json: {schema: {properties: {a: {type: integer}}}}}}
        - {name: pageable, in: query, required: true, schema: {properties: {size: {type: integer}}}}
        - {name: X-Ids, in: header, schema: {items: {type: integer}}}
  /cookie: {post: {parameters: [{name: n, in: cookie, required: true, schema: {type: integer}}]}}
  /map/{id}{at}{tags}:
    post:
      parameters:
        - {name: id, in: path, schema: {type: integer}}
        - {name: at, in: path, style: matrix, schema: {type: number}}
        - {name: tags, in: path, style: matrix, explode: true, schema: {type: array}}
  /form:
    post:
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema: {required: ["user[email]"], properties: {"user[email]": {type: string}}}
  /whole:
    post:
      parameters:
        - {name: q, in: querystring, content: {application/x-www-form-urlencoded: {schema: {required: [n], properties: {n: {type: integer}}}}}}
  /json: {post: {parameters: [{name: q, in: querystring, content: {application/json: {schema: {required: [n]}}}}]}}`)
	for target, want := range map[string]string{
		"/a":                               `{}`,
		"/a?created=x&created[gte]=5":      `{"created":"x","created[gte]":5}`,
		"/a?filter[ids]=1&filter[ids]=2":   `{"filter[ids]":[1,2]}`,
		`/a?js={"a":1}&size=3`:             `{"js":{"a":1},"pageable":{"size":3}}`,
		`/a?js={"a":"1"}`:                  "js.a: must be an integer",
		"/a?" + strings.Repeat("a&", 1e4):  "10,000 fields",
		"/cookie":                          "n: is required",
		"/map/12;at=1.5;tags=a;tags=b%3Bc": `{"at":1.5,"id":12,"tags":["a","b;c"]}`,
		"/whole?n=1":                       `{"n":1}`,
		"/whole":                           "n: is required",
		"/json?%7B%22n%22:1%7D":            `{"q":{"n":1}}`,
		"/json?%7B%7D":                     "q.n: is required",
	} {
		assert.Contains(t, send(t, spec, target, ""), want, target)
	}
	assert.Equal(t, `{"X-Ids":[1,2,3]}`, send(t, spec, "/a", "", "X-Ids", "1, 2", "X-Ids", "3"))
	assert.Equal(t, `{"user":{"email":"a"},"user[email]":"a"}`, send(t, spec, "/form", "user[email]=a", "Content-Type", formType))
	assert.Contains(t, send(t, spec, "/form", strings.Repeat("a=1&", 1e4+1), "Content-Type", formType), "10,000 fields")

	r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/a?size=1&filter[ids][]=1&sise=1", nil)
	var entry journal.Entry
	spec.NoteUse(&entry, spec.Match(r, "/a"), r, strings.Clone)
	require.Len(t, entry.Violations, 1)
	assert.Contains(t, fmt.Sprint(entry.Violations), "sise")
}

func TestAnIDInAPathIsWithoutTheMarkOfItsStyle(t *testing.T) {
	t.Parallel()
	spec := load(t, ` {"/a/{id}": {get: {parameters: [{name: id, in: path, style: matrix, schema: {type: string}}]}}}`)
	for _, target := range []string{"/a/;id=7", "/a/7"} {
		r := httptest.NewRequestWithContext(t.Context(), http.MethodGet, target, nil)
		assert.Equal(t, []string{"a", "7"}, spec.Match(r, target).Steps())
	}
}

func TestSwaggersCollectionFormats(t *testing.T) {
	t.Parallel()
	file := write(t, t.TempDir(), "spec.yaml", `
swagger: "2.0"
paths:
  /a:
    post:
      parameters:
        - {name: csv, in: formData, type: array, items: {type: string}}
        - {name: multi, in: formData, type: array, items: {type: string}, collectionFormat: multi}
        - {name: tsv, in: formData, type: array, items: {type: integer}, collectionFormat: tsv}`)
	spec, err := openapi.Load(source.Files{Spec: file}, infer.Hints{})
	require.NoError(t, err)
	got := send(t, spec, "/a", "csv=a%2Cb&multi=a%2Cb&tsv=1%092", "Content-Type", formType)
	assert.JSONEq(t, `{"csv": ["a", "b"], "multi": ["a,b"], "tsv": [1, 2]}`, got)
}
