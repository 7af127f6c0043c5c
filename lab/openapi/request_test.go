package openapi_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

func TestTheRouteThatSpellsOutMostWins(t *testing.T) {
	t.Parallel()
	spec := load(t, `
  /a/{x}: {get: {}}
  /a/{x}.json: {get: {}}
  /a/b: {get: {}}
  /a/b?beta=true: {get: {}}
  /files/{path+}: {get: {}}`)
	for target, want := range map[string]string{
		"/a/b%2Fc": "/a/{x} [a b/c]", "/a/1.json": "/a/{x}.json [a 1]", "/a/b/": "/a/b [a b]",
		"/a/b?beta=true": "/a/b?beta=true [a b]", "/files/x/y": "/files/{path+} [files x/y]",
	} {
		r := httptest.NewRequestWithContext(t.Context(), http.MethodHead, target, nil)
		match := spec.Match(r, r.URL.EscapedPath())
		assert.Equal(t, want, fmt.Sprint(match.Path, " ", match.Steps()))
	}
}

func TestAFormIsReadIntoTheTypesOfItsSchema(t *testing.T) {
	t.Parallel()
	spec := load(t, `
  /a:
    post:
      parameters: [{in: query, name: n, schema: {items: {type: integer}}}]
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema: {properties: {user: {properties: {age: {type: integer}}}, tags: {type: array}}}`)
	read := func(target, body string) (*openapi.Input, error) {
		r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, target, nil)
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		return spec.Match(r, "/a").Read(r, []byte(body))
	}
	in, err := read("/a?n=1,2", "user[age]=7&tags[]=x")
	require.NoError(t, err)
	assert.JSONEq(t, `{"user": {"age": 7}, "tags": ["x"]}`, string(schema.Encode(in.Body)))
	assert.JSONEq(t, `[1, 2]`, string(schema.Encode(in.Values[spec.Operations[0].Parameters[0]])))

	_, err = read("/a?n=1,x", "user[age]=old")
	require.ErrorContains(t, err, "n.1: must be an integer")
	require.ErrorContains(t, err, "user.age: must be an integer")
}

func TestWhatIsTooCostlyToCheckIsNoFlaw(t *testing.T) {
	t.Parallel()
	choices := strings.Repeat("{enum: [a]}, ", 1000) + "{type: boolean}"
	spec := load(t, " {/a: {post: {requestBody: &body JSON({items: {anyOf: ["+choices+"]}}), responses: {200: *body}}}}")
	body := []byte("[" + strings.Repeat("true,", 3000) + "true]")
	r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/a", nil)
	r.Header.Set("Content-Type", "application/json")
	match := spec.Match(r, "/a")
	_, err := match.Read(r, body)
	require.ErrorIs(t, err, openapi.ErrTooCostly)
	assert.Empty(t, match.BodyFlaw(http.StatusOK, r.Header, body))
	assert.Contains(t, match.BodyFlaw(http.StatusOK, r.Header, []byte("[true, 1]")), "In the 200, body.*: ")
}

func TestAnErrorHasTheShapeOfTheSpecsOthers(t *testing.T) {
	t.Parallel()
	spec := load(t, `
  /a: {get: {}}
  /b: {get: {responses: {400: JSON({properties: {message: {}, code: {enum: [BAD_REQUEST, NOT_FOUND]}}})}}}`)
	body, _ := spec.Failure(spec.Operations[0], refusal.Problem{Status: http.StatusNotFound, Detail: "Gone."})
	assert.JSONEq(t, `{"code": "NOT_FOUND", "message": "Gone."}`, string(body))
}
