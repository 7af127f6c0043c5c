package openapi_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRolesComeFromTheShapeOfThePaths(t *testing.T) {
	t.Parallel()
	spec := load(t, `
  /pets: {get: {responses: &list {200: JSON({items: &pet {properties: {id: {type: string}, name: {}}}})}}, post: {}}
  /pets/{id}: {get: {responses: &one {200: JSON(*pet)}}, patch: {}, delete: {}}
  /pets/{id}/feed: {post: {}}
  /pets/{id}/delete: {post: {}}
  /pets/search: {post: {responses: *list}}
  /owners/{owner}/pets: {get: {responses: *list}}
  /cages/{name}: {put: {}}
  /visits: {post: {responses: *one}}
  /settings: {get: {responses: {200: JSON({type: object})}}, put: {}}
  /estimates: {post: {x-onceplane: {role: read}}}`)
	got := map[string]string{}
	for _, op := range spec.Operations {
		got[op.Name] = string(op.Role)
		if op.Collection != nil {
			got[op.Name] += " " + op.Collection.Primary.Path
		}
	}
	assert.Equal(t, map[string]string{
		"GET /pets": "list /pets", "POST /pets": "create /pets",
		"GET /pets/{id}": "get /pets", "PATCH /pets/{id}": "update /pets", "DELETE /pets/{id}": "delete /pets",
		"POST /pets/{id}/feed": "action", "POST /pets/{id}/delete": "delete /pets", "POST /pets/search": "read /pets",
		"GET /owners/{owner}/pets": "list /pets", "PUT /cages/{name}": "create /cages", "POST /visits": "create /visits",
		"GET /settings": "get /settings", "PUT /settings": "update /settings", "POST /estimates": "read",
	}, got)
}

func TestTheObjectAndItsIDAreFoundInAnEnvelope(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]string{
		`{id: {type: string}, name: {}}`:                                   "id",
		`{pet: {properties: {id: {type: string}}}, meta: {}}`:              "pet.id",
		`{data: {properties: {pet: {properties: {sid: {type: string}}}}}}`: "data.pet.sid",
		`{result: {properties: {slug: {type: string}}}, success: {}}`:      "result.slug",
	} {
		op := load(t, " {'/pets/{x}': {get: {responses: {200: JSON({properties: "+body+"})}}}}").Operations[0]
		assert.Equal(t, want, strings.Join(append(op.Success.Object, op.Collection.IDs[0].Member), "."))
	}
}

func TestWhichParameterIsTheCursor(t *testing.T) {
	t.Parallel()
	for parameter, isCursor := range map[string]bool{
		"name: pageToken":                                   true,
		"name: starting_after":                              true,
		"name: page, schema: {type: string}":                true,
		"name: offset, schema: {type: string}":              true,
		"name: page, schema: {type: string, default: '1'}":  false,
		"name: offset, schema: {type: integer}":             false,
		"name: after, schema: {type: string, format: date}": false,
	} {
		list := "{parameters: [{in: query, " + parameter + "}], responses: {200: JSON({type: array})}}"
		op := load(t, " {/pets: {get: "+list+"}}").Operations[0]
		assert.Equal(t, isCursor, op.Paging.Cursor != nil, parameter)
	}
}
