package browser_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

// search uses the bar's field.
func (b *tab) search(text string) {
	b.t.Helper()
	b.paste("#find", text)
	b.leaveBy(func() { b.press(kb.Enter) })
}

func TestOneSearchAndOneClickShowAResourceItsAttachmentsAndItsRequests(t *testing.T) {
	t.Parallel()
	w, other := twoWorlds(t)
	web := w.instance("web", w.subnet("app", w.network("backend"), "10.0.1.0/24"))
	w.volume("data", 10, web)
	tag := w.Cloud.Get("/compute/instances/" + web).ETag()

	b := other.open(t, "timeline")
	b.press("f")
	assert.Equal(t, "find", eval[string](b, "document.activeElement.id"))
	b.search(web)
	b.shows("#found tbody tr", "instance web ● running "+web+" in the sandbox "+w.ID[:8])
	b.checkLayout("find-one")
	b.follow("#found a")

	b.shows("h1", "instance web")
	b.shows("#refers-to tr", "subnet app", "flavor small", "image debian-12")
	b.shows("#referred-by tr", "interface", "volume data")
	b.shows("#operations tr", "createInstance ● succeeded")
	b.shows(requests, "attachVolume", "createInstance")
	fields := strings.Join(b.texts("#fields tr"), "\n")
	assert.Contains(t, fields, "ETag "+tag)
	assert.Contains(t, fields, "user_data ***")
	assert.NotContains(t, eval[string](b, "document.documentElement.outerHTML"), "hunter2")
	b.checkLayout("resource")

	w.Cloud.Post("/compute/instances/"+web+"/actions/stop", "", rig.NewKey()).Is(http.StatusAccepted)
	b.shows("#operations tr", "stopInstance", "createInstance")
	b.follow(`a[href*="/topology#"]`)
	b.shows(":target", "instance web")
}

func TestADeletedResourceKeepsItsHistory(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	id := w.volume("data", 10, "")
	b := w.open(t, "resource?id="+id)
	b.shows("h1", "volume data")
	w.Cloud.Do(http.MethodDelete, volumes+"/"+id, "", rig.NewKey()).Is(http.StatusAccepted)
	b.shows("#resource > .row:first-child", "does not exist now")

	for _, text := range []string{id[:8], id[:8] + "…", "…/volume/volumes/" + id[:8] + "…", id} {
		b.search(text)
		b.shows("#found tbody tr", id+" ○ deleted")
	}
	b.follow("#found a")
	b.shows(requests, "deleteVolume", "createVolume")
	b.checkLayout("resource-gone")
}

func TestTheContractPageLeadsFromAViolationToItsRequest(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	b := w.open(t, "contract")
	b.shows("#contract", "No request yet")
	w.volume("data", 10, "")
	w.Cloud.Get(volumes + "?<b>limt</b>=1")

	b.shows("#violations tbody tr", `unknown-parameter listVolumes There is no parameter "<b>limt</b>"`)
	b.shows("#api-cloud tbody tr", "listVolumes 1 200", "createVolume 1 202")
	b.click("#uncalled-cloud summary")
	assert.Contains(t, b.texts(".uncalled li"), "deleteVolume")
	b.checkLayout("contract-violation")
	b.follow("#violations a")
	b.shows(requests, "listVolumes")
}
