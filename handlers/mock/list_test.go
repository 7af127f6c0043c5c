package mock_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAListAndAnItemMayEndInAWord(t *testing.T) {
	t.Parallel()
	c := serve(t, `
  /boxes/create:
    post:
      parameters: [{name: name, in: query, schema: {type: string}}]
      requestBody: JSON(&config {properties: {Image: {type: string}, User: {type: string}}})
      responses: {201: JSON({properties: {Id: {type: string}}})}
  /boxes/json:
    get:
      responses:
        200: JSON({items: {properties: {Id: {type: string}, Names: {items: {type: string}}, State: {type: string}, Created: {type: integer}}}})
  /boxes/{id}/json:
    get:
      responses:
        200: JSON({properties: {Id: {type: string}, Name: {type: string}, Config: *config, State: {example: {Status: up}}, Created: {type: string}}})
  /boxes/{id}: {delete: {responses: {204: {}}}}`)
	assert.Equal(t, "[]", c.get("/boxes/json").text)
	id := c.do(201, "POST /boxes/create?name=web", `{"Image": "alpine"}`).at("Id")
	assert.Equal(t, "alpine", c.get("/boxes/"+id+"/json").at("Config.Image"))
	assert.Regexp(t, `^\[{"Created":\d+,"Id":"`+id+`","Names":\["web"\],"State":"up"}\]$`, c.get("/boxes/json").text)

	c.do(204, "DELETE /boxes/"+id, "")
	c.do(404, "GET /boxes/"+id+"/json", "")
	assert.Equal(t, "[]", c.get("/boxes/json").text)
}

const mapPaths = `
  /spaces/{space}/maps:
    get: &list
      parameters:
        - {name: limit, in: query, schema: {type: integer}}
        - {name: after, in: query, schema: {type: string}}
        - {name: order, in: query, schema: {enum: [asc, desc]}}
      responses: {200: JSON({items: &map {properties: {name: {type: string}, colour: {type: string}}}})}
    post: {requestBody: JSON(*map), responses: &one {200: JSON(*map)}}
    delete: {responses: {204: {}}}
  /spaces/{space}/maps/{name}: {get: {responses: *one}}
  /maps: {get: *list}
  /maps/{name}: {get: {responses: *one}}
  /games/{game}/maps:
    post: {responses: {200: JSON({properties: {id: {type: integer}, level: {type: integer}}})}}
  /games/{game}/maps/{id}: {delete: {}}`

func TestAWiderListHasTheObjectsOfEveryParent(t *testing.T) {
	t.Parallel()
	c := serve(t, mapPaths)
	assert.Equal(t, "[]", c.get("/maps").text)
	c.do(200, "POST /games/1/maps", "")
	var names []string
	for i := range 210 { // more than one batch
		names = append(names, fmt.Sprint("m", i))
		c.do(200, fmt.Sprintf("POST /spaces/%d/maps", i%3), `{"name": "`+names[i]+`"}`)
	}
	assert.Equal(t, names, c.get("/maps?limit=500").each("name"))
	assert.Equal(t, names[5:7], c.get("/maps?limit=2&after=m4").each("name"))
	assert.Equal(t, "m4", c.get("/maps/m4").at("name"))
	c.do(404, "GET /maps/none", "")
	slices.Reverse(names)
	assert.Equal(t, names, c.get("/maps?limit=500&order=desc").each("name"))
}

func TestAParameterMayNameAList(t *testing.T) {
	t.Parallel()
	c := serve(t, `
  /rows/{table}:
    get: {responses: {200: JSON({items: &row {properties: {id: {type: integer}}}})}}
    post: {responses: &one {200: JSON(*row)}}
  /rows/{table}/{id}: {get: {responses: *one}}`)
	ids := []string{c.do(200, "POST /rows/a", "").at("id"), c.do(200, "POST /rows/a", "").at("id")}
	assert.Equal(t, ids, c.get("/rows/a").each("id"))
	assert.Equal(t, "[]", c.get("/rows/b").text)
	c.get("/rows/a/" + ids[1])
}

func TestAnObjectMayBeReadByItsOwnerAndItsName(t *testing.T) {
	t.Parallel()
	c := serve(t, `
  /me/repos:
    post: &create
      requestBody: &repo JSON({properties: {id: {type: integer}, name: {type: string}, about: {type: string}}})
      responses: {201: *repo}
  /orgs/{org}/repos: {post: *create}
  /repos/{owner}/{repo}: {get: {responses: {200: *repo}}, delete: {responses: {204: {}}}}`)
	c.do(201, "POST /me/repos", `{"name": "tea", "about": "mine"}`)
	c.do(201, "POST /orgs/shop/repos", `{"name": "tea", "about": "theirs"}`)
	assert.Equal(t, "theirs", c.get("/repos/shop/tea").at("about"))
	assert.Equal(t, "mine", c.get("/repos/ada/tea").at("about"))
	c.do(204, "DELETE /repos/ada/tea", "")
	c.do(204, "DELETE /repos/shop/tea", "")
	c.do(404, "GET /repos/shop/tea", "")
}

func TestADeleteOfAListRemovesWhatItPicks(t *testing.T) {
	t.Parallel()
	c := serve(t, mapPaths)
	c.do(200, "POST /spaces/other/maps", `{"name": "kept"}`)
	for i, try := range []struct{ query, body, left string }{
		{"", "", ""},
		{"?force=true&api-version=1", `{"apiVersion": "v1", "kind": "Options", "propagationPolicy": "Orphan"}`, ""},
		{"?colour=red", "", "c"},
		{"?ids=a,c", "", "b"},
		{"", `["b"]`, "a c"},
		{"", `{"map_ids": ["a"]}`, "b c"},
		{"", `[]`, "a b c"},
		{"?labelSelector=x", "", "a b c"},
		{"?dryRun=true", "", "a b c"},
		{"", "<ids/>", "a b c"},
	} {
		list := fmt.Sprintf("/spaces/%d/maps", i)
		for _, body := range []string{`{"name": "a", "colour": "red"}`, `{"name": "b", "colour": "red"}`, `{"name": "c"}`} {
			c.do(200, "POST "+list, body)
		}
		c.do(204, "DELETE "+list+try.query, try.body)
		assert.Equal(t, try.left, strings.Join(c.get(list).each("name"), " "), try)
	}
	c.get("/spaces/other/maps/kept")
}
