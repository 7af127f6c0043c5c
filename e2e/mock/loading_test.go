package mock_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func TestASpecAsPeopleSaveItLoadsAsACleanOne(t *testing.T) {
	t.Parallel()
	text := read(t, shop)
	asJSON, err := yaml.YAMLToJSON([]byte(text))
	require.NoError(t, err)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	dir := t.TempDir()
	paths, schemas, _ := strings.Cut(text, "  schemas:\n")
	write(t, dir, "parts/my models.yaml", schemas)

	want := rig.Run(t, "inspect", shop, "--operation", "*")
	require.Contains(t, want.Stdout, "also stores")
	for name, saved := range map[string]string{
		"bom-crlf.yaml": "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"),
		"utf-16.yaml":   utf16,
		"unquoted.yml":  strings.Replace(regexp.MustCompile(`"(\d+)"`).ReplaceAllString(text, "$1"), "3.0.3", "3.0", 1),
		"merged.yaml":   strings.Replace(text, "responses: *order}", "responses: {<<: *order}}", 1),
		"bom.json":      "\uFEFF" + strings.ReplaceAll(string(asJSON), "/", `\/`),
		"json.txt":      strings.ReplaceAll(string(asJSON), ",", ",\n\t"),
		"3.1.yaml":      strings.NewReplacer("3.0.3", "3.1.0", "type: string, nullable: true", `type: [string, "null"]`).Replace(text),
		"many.yaml":     strings.ReplaceAll(paths, "#/components/schemas/", "./parts/my%20models.yaml#/"),
	} {
		got := rig.Run(t, "inspect", write(t, dir, name, saved), "--operation", "*")
		assert.Equal(t, sorted(want.Stdout), sorted(got.Stdout), "%s: %s", name, got.Stderr)
	}
}

// sorted has the operations in any order, since JSON's are by name.
func sorted(details string) map[string]bool {
	blocks := map[string]bool{}
	for block := range strings.SplitSeq(details, "\n\n") {
		blocks[block] = true
	}
	return blocks
}

func TestSwagger2(t *testing.T) {
	t.Parallel()
	c, _ := open(t, write(t, t.TempDir(), "pens.yaml", `
swagger: 2.0
basePath: /api/
paths:
  /pens:
    post:
      parameters: [{in: body, name: pen, schema: {$ref: "#/definitions/pen"}}]
      responses: {201: {schema: {$ref: "#/definitions/pen"}}}
    get:
      parameters: [{in: query, name: colour, type: array, items: {type: string}, collectionFormat: pipes}]
      responses: {200: {schema: {type: array, items: {$ref: "#/definitions/pen"}}}}
definitions:
  pen: {properties: {id: {type: integer}, colour: {type: string}}}
`))
	for _, colour := range []string{"red", "blue", "green"} {
		c.do("POST", "/pens", `{"colour": "`+colour+`"}`).is(201)
	}
	assert.Equal(t, []string{"red", "green"}, c.get("/pens?colour=red%7Cgreen").each("colour"))
	assert.Equal(t, "application/problem+json", c.do("POST", "/pens", `{"colour": 1}`).is(400).header.Get("Content-Type"))
}

// withSchemas is a spec whose one response is the schema A.
func withSchemas(schemas string) string {
	return `openapi: 3.0.3
paths: {/a: {get: {responses: {200: {content: {application/json: {schema: {$ref: "#/components/schemas/A"}}}}}}}}
components:
  schemas:
    ` + strings.ReplaceAll(schemas, "\n", "\n    ")
}

// repeat writes a format for each level, with its number and the next.
func repeat(levels int, format string) (text string) {
	for i := range levels {
		text += fmt.Sprintf(format, i, i+1)
	}
	return text
}

func TestAFlawCostsOnlyWhatItTouches(t *testing.T) {
	t.Parallel()
	remote := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a URL was fetched") }))
	defer remote.Close()
	const ref = `{$ref: "#/components/schemas/S%[2]d"}`
	const first = "A: {$ref: '#/components/schemas/S0'}\n"
	for name, c := range map[string]struct{ schemas, warning string }{
		"a bad example":     {"A: {type: integer, example: many}", "does not fit"},
		"a foreign regexp":  {"A: {type: string, pattern: '(?=a)'}", "not enforced"},
		"a $ref to nothing": {"A: {$ref: '#/none'}", "points at nothing"},
		"a missing file":    {"A: {$ref: none.yaml}", "none.yaml"},
		"a URL":             {"A: {$ref: '" + remote.URL + "/a.yaml'}", "never fetched"},
		"a circle":          {"A: {$ref: '#/components/schemas/B'}\nB: {$ref: '#/components/schemas/A'}", "only to itself"},
		"requires itself":   {"A: {required: [a, b], properties: {a: {$ref: '#/components/schemas/A'}, b: {$ref: '#/components/schemas/A'}}}", ""},
		"extends itself":    {"A: {allOf: [{$ref: '#/components/schemas/A'}], oneOf: [{$ref: '#/components/schemas/A'}, {type: string}]}", ""},
		"lists itself":      {"A: {type: array, minItems: 1000000, items: {$ref: '#/components/schemas/A'}}", ""},
		"exploding members": {first + repeat(60, "S%[1]d: {required: [a, b], properties: {a: "+ref+", b: "+ref+"}}\n") + "S60: {type: string, minLength: 9999999}", ""},
		"exploding choices": {first + repeat(60, "S%[1]d: {allOf: ["+ref+"], oneOf: [{required: [a%[1]d]}, {required: [b%[1]d]}]}\n") + "S60: {}", "too many"},
		"a long chain":      {first + repeat(6000, "S%[1]d: {items: "+ref+"}\n") + "S6000: {}", "too many levels"},
		"exploding pattern": {"A: {type: string, pattern: '^(((a{99}){9})+b*){1}$'}", ""},
	} {
		t.Run(name, func(t *testing.T) {
			file := write(t, t.TempDir(), "spec.yaml", withSchemas(c.schemas))
			assert.Contains(t, strings.Join(inspect(t, file).Warnings, "\n"), c.warning)
			mock, _ := open(t, file)
			assert.Less(t, len(mock.get("/a").is(200).text), 32<<20)
		})
	}
}

func TestAFileThatIsNoSpecIsRefusedByNameAndLine(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	huge := write(t, dir, "huge.yaml", "")
	require.NoError(t, os.Truncate(huge, 1<<30))
	cases := map[string]string{huge: "64 MiB", filepath.Join(dir, "none.yaml"): "no such file", dir: "directory"}
	for name, c := range map[string][2]string{
		"empty.yaml":   {"", "line 1|empty"},
		"page.html":    {"<!doctype html>\n<p>Sign in", "line 1"},
		"package.json": {`{"name": "shop"}`, "no OpenAPI document"},
		"broken.json":  {"{\"openapi\": \"3.0.0\",\n\"paths\": {\n]", "line 3"},
		"broken.yaml":  {"openapi: 3.0.0\npaths:\n\t/a: {}", "line 3"},
		"binary.yaml":  {"\x1f\x8b\x08\x00", "."},
		"old.yaml":     {"swagger: '1.2'", "Swagger 2.0"},
		"bare.yaml":    {"openapi: 3.0.0", "no operation"},
		"aliases.yaml": {"openapi: 3.0.0\nx0: &x0 [a]\n" + repeat(60, "x%[2]d: &x%[2]d [*x%[1]d, *x%[1]d]\n"), "limit|more than"},
		"paths.yaml":   {"openapi: 3.0.0\nx: {get: {}, put: {}}\npaths:\n" + repeat(10_001, "  /%d/%d: {$ref: '#/x'}\n"), "20,000 operations"},
		"long.yaml":    {"openapi: 3.0.0\npaths: {/" + strings.Repeat("a/", 300) + ": {get: {}}}", "left out"},
		"circle.yaml":  {"openapi: 3.0.0\npaths: &a {x: *a}", "line 2"},
		"deep.json":    {`{"openapi": "3.0.0", "x": ` + strings.Repeat("[", 100_000), "deep|depth"},
	} {
		cases[write(t, dir, name, c[0])] = c[1]
	}
	for file, cause := range cases {
		result := rig.Run(t, "inspect", file)
		assert.Equal(t, 2, result.Exit, file)
		assert.Regexp(t, regexp.QuoteMeta(file)+".*("+cause+")", result.Stderr)
	}
}

func TestNoFileOutsideTheRootIsRead(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	outside := write(t, dir, "outside.yaml", "{type: string, example: from outside}")
	require.NoError(t, os.Mkdir(filepath.Join(dir, "api"), 0o700))
	require.NoError(t, os.Symlink("../outside.yaml", filepath.Join(dir, "api", "link.yaml")))
	for _, ref := range []string{"../outside.yaml", "%2E%2E/outside.yaml", outside, "link.yaml"} {
		file := write(t, dir, "api/spec.yaml", withSchemas(fmt.Sprintf("A: {$ref: %q}", ref)))
		refused := rig.Run(t, "inspect", file)
		assert.Equal(t, 2, refused.Exit, ref)
		assert.Contains(t, refused.Stderr, "--spec-root", ref)
		c, _ := open(t, file, "--spec-root", dir)
		assert.Equal(t, `"from outside"`, c.get("/a").text, ref)
	}
}

func TestASpecsTextCannotSteerTheTerminal(t *testing.T) {
	t.Parallel()
	file := write(t, t.TempDir(), "spec.yaml", `{openapi: 3.0.0, info: {title: "a\e[2Jb"}, paths: {"/a\e": {post: {operationId: "c\e]0;d"}}}}`)
	result := rig.Run(t, "inspect", file)
	assert.Contains(t, result.Stdout, "[2Jb")
	assert.NotContains(t, result.Stdout, "\x1b")
}
