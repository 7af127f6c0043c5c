package openapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/lab/openapi"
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
	assert.Equal(t, map[string]string{
		"GET /pets": "list /pets", "POST /pets": "create /pets",
		"GET /pets/{id}": "get /pets", "PATCH /pets/{id}": "update /pets", "DELETE /pets/{id}": "delete /pets",
		"POST /pets/{id}/feed": "action", "POST /pets/{id}/delete": "delete /pets", "POST /pets/search": "read /pets",
		"GET /owners/{owner}/pets": "list /pets", "PUT /cages/{name}": "create /cages", "POST /visits": "create /visits",
		"GET /settings": "get /settings", "PUT /settings": "update /settings", "POST /estimates": "read",
	}, rolesOf(spec))
}

// rolesOf has each operation's role, with the path of the collection that holds its objects.
func rolesOf(spec *openapi.Spec) map[string]string {
	roles := map[string]string{}
	for _, op := range spec.Operations {
		roles[op.Name] = string(op.Role)
		if op.Collection != nil {
			roles[op.Name] += " " + op.Collection.Primary.Path
		}
	}
	return roles
}

func TestAVerbIsToldFromANoun(t *testing.T) {
	t.Parallel()
	spec := load(t, `
  /search-indexes:
    get: {responses: &list {200: JSON({items: &thing {properties: {id: {type: string}, name: {}}}})}}
    post: {operationId: searchIndexesCreate, responses: &one {200: JSON(*thing)}}
  /search-indexes/{id}: {get: {responses: *one}}
  /search-indexes/{id}/rebuild: {post: {operationId: SearchIndexController_rebuild}}
  /search-indexes/{id}/query: {post: {}}
  /list-items: {get: {responses: *list}, post: {responses: *one}}
  /query-jobs: {get: {responses: *list}}
  /query-jobs/{id}: {put: {}}
  /findings: {get: {responses: *list}}
  /search-users: {get: {responses: *list}, post: {responses: *list}}
  /get-orders: {post: {responses: *one}}
  /get-orders/{id}: {get: {responses: *one}}
  /search: {post: {responses: *one}}
  /search/{term}: {get: {responses: *list}}`)
	assert.Subset(t, rolesOf(spec), map[string]string{
		"GET /search-indexes": "list /search-indexes", "searchIndexesCreate": "create /search-indexes",
		"SearchIndexController_rebuild": "action", "POST /search-indexes/{id}/query": "read",
		"GET /list-items": "list /list-items", "POST /list-items": "create /list-items",
		"GET /query-jobs": "list /query-jobs", "GET /findings": "list /findings",
		"GET /search-users": "read", "POST /search-users": "read", "POST /get-orders": "read", "POST /search": "read",
	})
}

func TestRolesWhereNoResponseHasASchema(t *testing.T) {
	t.Parallel()
	spec := load(t, `
  /todo: {get: {responses: &any {200: JSON({})}}, post: {responses: *any}}
  /todo/{id}: {get: {responses: *any}}
  /notes: {get: {}, post: {}, delete: {}}
  /notes/search: {get: {}}
  /users/{id}/items: {post: {responses: *any}}
  /items: {get: {responses: *any}}
  /stats: {get: {responses: *any}}
  /settings: {get: {responses: *any}, post: {responses: *any}}
  /profile: {get: {responses: *any}, put: {requestBody: JSON({type: object})}}
  /archive: {get: {}, put: {}}`)
	assert.Equal(t, map[string]string{
		"GET /todo": "list /todo", "POST /todo": "create /todo", "GET /todo/{id}": "get /todo",
		"GET /notes": "list /notes", "POST /notes": "create /notes", "DELETE /notes": "delete /notes",
		"GET /notes/search": "read /notes", "POST /users/{id}/items": "create /users/{id}/items", "GET /items": "list /items",
		"GET /stats": "read", "GET /settings": "read", "POST /settings": "action",
		"GET /profile": "get /profile", "PUT /profile": "update /profile", "GET /archive": "read", "PUT /archive": "action",
	}, rolesOf(spec))
}

func TestANameIsTheIDOnlyIfItCanBe(t *testing.T) {
	t.Parallel()
	const named = "JSON({properties: {name: {type: string}}})"
	for _, c := range []struct{ parameter, schema, response, want string }{
		{"id", "{type: string}", named, "name"},
		{"id", "{type: integer}", named, ""},
		{"id", "{type: string, format: uuid}", named, ""},
		{"id", "{type: string}", "JSON({})", "id"},
		{"pk", "{type: string}", "JSON({type: object})", "id"},
		{"slug", "{type: string}", "{}", "slug"},
		{"pet_name", "{type: string}", "{}", "name"},
	} {
		spec := load(t, fmt.Sprintf(`
  /pets: {post: {requestBody: %s, responses: &one {200: %s}}}
  /pets/{%s}: {get: {parameters: [{name: %[3]s, in: path, schema: %s}], responses: *one}}`, named, c.response, c.parameter, c.schema))
		assert.Equal(t, c.want, spec.Collections[0].IDs[0].Member, c)
	}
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

func TestACollectionNeedsNoPathForItsItems(t *testing.T) {
	t.Parallel()
	spec := load(t, `
  /payments: {post: &untyped {requestBody: JSON({type: object}), responses: {200: JSON({})}}}
  /send-emails: {post: *untyped}
  /checkout: {post: *untyped}
  /get-requests:
    get: {responses: {200: JSON({items: &request {properties: {id: {type: string}}}})}}
    post: {responses: {201: JSON(*request)}}`)
	assert.Equal(t, map[string]string{
		"POST /payments": "create /payments", "POST /send-emails": "action", "POST /checkout": "action",
		"GET /get-requests": "list /get-requests", "POST /get-requests": "create /get-requests",
	}, rolesOf(spec))
}
