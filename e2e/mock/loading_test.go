package mock_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/lab/openapi/source"
)

func TestASpecAsPeopleSaveItLoadsAsACleanOne(t *testing.T) {
	t.Parallel()
	text := rig.ReadFile(t, shop)
	asJSON, err := source.ToJSON(text)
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

func TestASpecsTextCannotSteerTheTerminal(t *testing.T) {
	t.Parallel()
	file := write(t, t.TempDir(), "spec.yaml", `{openapi: 3.0.0, info: {title: "a\e[2Jb"}, paths: {"/a\e": {post: {operationId: "c\e]0;d"}}}}`)
	result := rig.Run(t, "inspect", file)
	assert.Contains(t, result.Stdout, "[2Jb")
	assert.NotContains(t, result.Stdout, "\x1b")
}

func TestSpecRootWidensWhatMayBeRead(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, dir, "outside.yaml", "{get: {responses: {204: {}}}}")
	file := write(t, dir, "api/spec.yaml", "{openapi: 3.0.0, paths: {/a: {$ref: ../outside.yaml}}}")
	refused := rig.Run(t, "inspect", file)
	assert.Equal(t, 2, refused.Exit)
	assert.Contains(t, refused.Stderr, "--spec-root")
	c, _ := open(t, file, "--spec-root", dir)
	c.get("/a").is(204)
}
