package browser_test

import (
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

// load picks a file with this text on the controls, and sends it.
func (b *tab) load(text string) {
	b.t.Helper()
	file := filepath.Join(b.t.TempDir(), "world.json")
	rig.WriteFile(b.t, file, text)
	b.click("#load summary")
	b.do("pick a file", chromedp.SetUploadFiles(chromedp.CSS("#load input"), []string{file}))
	b.follow("#load button")
}

func TestStateIsSavedAndLoadedIntoAnotherSandbox(t *testing.T) {
	t.Parallel()
	source, target := twoWorlds(t)
	id := source.volume("data", 10, "")
	target.volume("old", 1, "")
	b := source.open(t, "controls")
	b.script(`fetch(document.getElementById("save").href).then(async (answer) =>
		(window.saved = [answer.headers.get("Content-Disposition"), await answer.text()]))`)
	b.until("!!window.saved")
	saved := eval[[]string](b, "window.saved")
	assert.Equal(t, "attachment; filename="+source.ID[:8]+".json", saved[0])

	b.visit("/console/" + target.ID + "/controls")
	b.load(strings.Replace(saved[1], `"size_gb": 10`, `"size_gb": "ten"`, 1))
	b.shows("[role=alert]", "size_gb")
	b.checkLayout("load-refused")
	assert.Equal(t, "/console/"+target.ID+"/controls", eval[string](b, "location.pathname"), "a reload shows the controls")
	assert.Contains(t, string(target.Cloud.Get(volumes).Body), `"old"`)

	b.load(saved[1])
	b.shows("#list tbody tr:not(.shelf)", "data ● available")
	b.shows("#list td.id", id)
}

func TestACopyHasItsOwnNameAndTheSourcesResources(t *testing.T) {
	t.Parallel()
	source := newWorld(t)
	id := source.volume("data", 10, "")
	source.Import(regexp.MustCompile(`"started_at": "\d+`).ReplaceAllString(source.Export(), `"started_at": "2001`))
	name := "copy-of-" + source.ID
	b := source.open(t, "controls")
	b.paste("#copy input", "no spaces")
	b.follow("#copy button")
	b.shows("[role=alert]", "letters, digits")
	assert.Equal(t, "no spaces", eval[string](b, `document.querySelector("#copy input").value`))

	b.paste("#copy input", name)
	b.follow("#copy button")
	b.shows("#credentials h2", name)
	assert.NotContains(t, b.texts("#credentials pre")[0], source.ID)
	b.checkLayout("start-named")
	assert.NotContains(t, b.texts("#sandboxes td.time")[0], "2001-", "it was made now, whenever its clock started")
	b.follow(`.bar a[href*="/docs"]`)
	b.shows(".note b", name)

	source.Cloud.Do(http.MethodDelete, volumes+"/"+id, "").Is(http.StatusAccepted)
	b.visit("/console/default/state")
	b.search(id)
	assert.Contains(t, strings.Join(b.texts("#found tbody tr"), "\n"), "in the sandbox "+name)

	b.visit("/console/" + source.ID + "/state")
	b.search(name)
	b.follow("#found a")
	b.shows("#sandbox", name)
	b.shows("#list tbody tr:not(.shelf)", "data")
}
