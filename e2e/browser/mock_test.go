package browser_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

// A mockWorld is a sandbox, and a client of an API of the user's.
type mockWorld struct {
	world
	api *rig.Client
}

func newMockWorld(t *testing.T) mockWorld {
	_, w := serveUserAPI(t, "ONCEPLANE_API_URL", "--spec", hosting)
	return w
}

// add returns the id that the client sees.
func (w mockWorld) add(list, name, more string, args ...any) string {
	answer := w.api.Post(list, fmt.Sprintf(`{"name": %q%s}`, name, fmt.Sprintf(more, args...)), rig.NewKey()).Is(http.StatusCreated)
	return strings.Trim(string(rig.As[struct{ ID json.RawMessage }](answer).ID), `"`)
}

func TestOneSearchAndOneClickShowAMocksObject(t *testing.T) {
	t.Parallel()
	w := newMockWorld(t)
	web := w.add("/servers", "web", `, "password": "hunter2", "network_ids": [%s]`, w.add("/networks", "backend", ""))
	backup := w.add("/servers/"+web+"/backups", "nightly", "")
	w.add("/volumes", "data", `, "server": %s`, web)
	w.add("/volumes", "spare", "")
	tag := w.api.Get("/servers/" + web).ETag()

	b := w.open(t, "timeline")
	for _, text := range []string{"web", "/servers/" + web, w.api.Base + "/servers/" + web, web} {
		b.search(text)
		b.shows("#found tbody tr", "server web ● running /servers/"+web)
	}
	b.follow("#found a")
	b.shows("h1", "server web")
	b.shows("#refers-to tr", "network backend network_ids")
	b.shows("#referred-by tr", "backup nightly", "volume data server")
	b.shows(requests, "createServer")
	assert.Contains(t, b.texts("#fields tr"), "ETag "+tag)
	assert.NotContains(t, eval[string](b, "document.documentElement.outerHTML"), "hunter2")
	b.checkLayout("mock-resource")

	b.follow(`a[href*="topology#"]`)
	b.shows(".node:target", "server web")
	b.shows("#group-network .node", "network backend", "server web", "backup nightly", "volume data")
	b.shows("#group-volume .node", "volume spare")
	b.checkLayout("mock-topology-5")

	b.search(backup[:8])
	b.shows("#found tbody tr", "backup nightly")
	w.api.Do(http.MethodDelete, "/servers/"+web, "").Is(http.StatusNoContent)
	b.search(web)
	b.follow("#found a")
	b.shows(requests, "deleteServer", "createServer")
	b.search(backup)
	b.follow("#found a")
	b.shows(requests, "deleteServer", "createBackup")
}

func TestThePictureOfAMockIsReadableAt200Objects(t *testing.T) {
	t.Parallel()
	w := newMockWorld(t)
	front := w.add("/networks", "front", "")
	back := w.add("/networks", "back", "")
	w.add("/servers", "bastion", `, "network_ids": [%s, %s]`, front, back)
	for i := range 39 {
		web := w.add("/servers", fmt.Sprint("web-", i), `, "network_ids": [%s]`, front)
		w.add("/volumes", fmt.Sprint("cache-", i), `, "server": %s`, web)
		database := w.add("/servers", fmt.Sprint("db-", i), `, "network_ids": [%s]`, back)
		w.add("/volumes", fmt.Sprint("data-", i), `, "server": %s`, database)
		w.add("/servers/"+database+"/backups", fmt.Sprint("nightly-", i), "")
	}
	w.add("/volumes", "spare", "")
	w.add("/servers", "alone", "")

	b := w.open(t, "topology")
	assert.Len(t, b.texts(".node:not(.again)"), 200)
	b.shows(".node.again", "server bastion")
	assert.Empty(t, eval[[]string](b, unreadable))
	assert.Less(t, eval[int](b, "document.documentElement.scrollHeight"), 4*800, "a few screens hold it")
	b.checkLayout("mock-topology-200")

	b.follow(`a[href$="as=table"]`)
	assert.Len(t, b.texts("tbody tr"), 200)
	assert.Regexp(t, `network \w+, network \w+$`, b.texts("tbody tr")[2])
}
