package suggest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/internal/suggest"
)

func TestTheNearestRoute(t *testing.T) {
	const list, create, get = "GET /api/v1/scopes/{p}/volume/volumes", "POST /api/v1/scopes/{p}/volume/volumes", "GET /api/v1/scopes/{p}/volume/volumes/{id}"
	routes := []string{"POST /rooms", "GET /rooms/{id}", "POST /api/v1/scopes/{p}/compute/instances", list, create, get}
	for request, want := range map[string]string{
		"POST /volume/volumes":                     create,
		"POST /api/v1/scopes/demo/volumes":         create,
		"GET /api/v1/scopes/demo/volume/volums":    list,
		"GET /api/v2/scopes/demo/volume/volumes/7": get,
		"POST /Room":                       "POST /rooms",
		"GET /favicon.ico":                 "",
		"GET " + strings.Repeat("/x", 1e5): "",
	} {
		method, path, _ := strings.Cut(request, " ")
		assert.Equal(t, want, suggest.Route(method, path, routes), "%.60s", request)
	}
}
