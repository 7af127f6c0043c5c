package openapi_test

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

	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/lab/openapi/source"
)

// write saves a file in a folder, and returns its path.
func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	file := filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o700))
	require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
	return file
}

// load reads a spec of these paths. In them, JSON(schema) stands for a body.
func load(t *testing.T, paths string) *openapi.Spec {
	t.Helper()
	paths = regexp.MustCompile(`JSON\((.*?)\)`).ReplaceAllString(paths, "{content: {application/json: {schema: $1}}}")
	file := write(t, t.TempDir(), "spec.yaml", "openapi: 3.1.0\npaths:"+paths)
	spec, err := openapi.Load(source.Files{Spec: file}, infer.Hints{})
	require.NoError(t, err)
	return spec
}

// firstResponse is what a mock would answer to the first operation.
func firstResponse(spec *openapi.Spec) string {
	return string(schema.Encode(schema.Filler{}.Fill(spec.Operations[0].Success.Schema, nil, nil)))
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
		"a bad pattern":     {"A: {type: string, pattern: '(a'}", "not enforced"},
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
			spec, err := openapi.Load(source.Files{Spec: file}, infer.Hints{})
			require.NoError(t, err)
			assert.Contains(t, strings.Join(spec.AllWarnings(), "\n"), c.warning)
			assert.Less(t, len(firstResponse(spec)), 32<<20)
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
		_, err := openapi.Load(source.Files{Spec: file}, infer.Hints{})
		require.Error(t, err, file)
		assert.Regexp(t, regexp.QuoteMeta(file)+".*("+cause+")", err.Error())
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
		_, err := openapi.Load(source.Files{Spec: file}, infer.Hints{})
		require.ErrorContains(t, err, "--spec-root", ref)
		spec, err := openapi.Load(source.Files{Spec: file, Root: dir}, infer.Hints{})
		require.NoError(t, err, ref)
		assert.Equal(t, `"from outside"`, firstResponse(spec), ref)
	}
}

func TestOpenAPI32HasMoreMethodsAndSharesMediaTypes(t *testing.T) {
	t.Parallel()
	spec := load(t, `
  /notes/{id}:
    get: {responses: {200: {content: {application/json: {$ref: "#/components/mediaTypes/Note"}}}}}
    query: {}
    trace: {}
    additionalOperations: {COPY: {}}
components: {mediaTypes: {Note: {schema: {type: object}, examples: {one: {dataValue: {a: 1}}}}}}`)
	var roles []string
	for _, op := range spec.Operations {
		roles = append(roles, op.Method+" "+string(op.Role))
	}
	assert.Equal(t, []string{"GET get", "QUERY read", "TRACE read", "COPY action"}, roles)
	assert.JSONEq(t, `{"a": 1}`, string(schema.Encode(spec.Operations[0].Success.Example)))

	header := http.Header{}
	require.Error(t, spec.NoMatch(httptest.NewRequestWithContext(t.Context(), http.MethodPut, "/notes/1", nil), header))
	assert.Equal(t, "GET, TRACE, QUERY, COPY", header.Get("Allow"))
}

func TestASpecMayHaveOnlyWebhooks(t *testing.T) {
	t.Parallel()
	assert.Contains(t, load(t, " {}\nwebhooks: {paid: {post: {}}}").Summary(), "only webhooks")
}

func TestAWriteThatAllowsMoreThanItsResponseIsWarnedOf(t *testing.T) {
	t.Parallel()
	spec := load(t, `
  /notes:
    post:
      requestBody: JSON({properties: {title: {type: string}, price: {type: number}}})
      responses: {201: JSON({properties: {id: {type: integer}, title: {type: string}, price: {type: string}}})}`)
	const want = "POST /notes allows values of price that no response does; the mock converts or drops those"
	assert.Equal(t, []string{want}, spec.AllWarnings())
}
