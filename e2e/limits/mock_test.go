package limits_test

import (
	"net/http"
	"path/filepath"
	"strings"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

const boxesSpec = `
openapi: 3.0.3
paths:
  /boxes/{id}:
    put:
      requestBody: &box {content: {application/json: {schema: {properties: {id: {type: string}, text: {type: string}}}}}}
      responses: {200: *box}
    patch: {requestBody: {content: {application/json: {schema: {type: array}}}}}
  /boxes/{id}/pens:
    post:
      requestBody: &many {content: {application/json: {schema: {type: array, items: {type: object}}}}}
  /boxes/{id}/pens/{pen}: {delete: {}}
  /cards: {post: {requestBody: *many}, delete: {}}
  /cards/{card}: {delete: {}}
`

// mock returns a client of a mock that has the box "a".
func (c *client) mock() *rig.Client {
	if c.mocked == nil {
		spec := filepath.Join(c.t.TempDir(), "boxes.yaml")
		rig.WriteFile(c.t, spec, boxesSpec)
		c.mocked = &rig.Client{T: c.t, Base: rig.Serve(c.t, "--spec", spec).Sandbox("").Env["ONCEPLANE_API_URL"], HTTP: c.root.HTTP}
		c.putBox("a", "{}").Is(http.StatusOK)
	}
	return c.mocked
}

func (c *client) putBox(id, body string) *rig.Answer {
	return c.mock().Do(http.MethodPut, "/boxes/"+id, body)
}

func (c *client) addPens(n int) *rig.Answer {
	return c.mock().Post("/boxes/a/pens", "["+items(n, "{}")+"]")
}

var mockProbes = map[string]probe{
	"Body":                             func(c *client, n int) *rig.Answer { return c.putBox("a", spaced("{}", n)) },
	"Nesting of a body":                func(c *client, n int) *rig.Answer { return c.putBox("a", `{"x":`+nested(n-1)+"}") },
	"Stored object":                    func(c *client, n int) *rig.Answer { return c.putBox("a", padded(`{"id":"a","text":"%s"}`, n)) },
	"Path of an object":                func(c *client, n int) *rig.Answer { return c.putBox(letters(n-len("/boxes/")), "{}") },
	"Objects that one request creates": (*client).addPens,
	"Fields of a query or a form": func(c *client, n int) *rig.Answer {
		return c.putBox("a?x=1"+strings.Repeat("&x=1", n-1), "{}")
	},
	"Operations of a JSON Patch": func(c *client, n int) *rig.Answer {
		return c.mock().Do(http.MethodPatch, "/boxes/a", "["+items(n, `{"op": "add", "path": "/text", "value": "#"}`)+"]")
	},
	"Objects nested directly under one": func(c *client, n int) (last *rig.Answer) {
		testenv.Slow(c.t)
		for c.done < n {
			batch := min(n-c.done, 1000)
			last, c.done = c.addPens(batch), c.done+batch
		}
		return last
	},
	"Objects that a DELETE of a collection removes": func(c *client, n int) *rig.Answer {
		testenv.Slow(c.t)
		for left := n; left > 0; left -= 1000 {
			c.mock().Post("/cards", "["+items(min(left, 1000), "{}")+"]")
		}
		return c.mock().Do(http.MethodDelete, "/cards", "")
	},
}
