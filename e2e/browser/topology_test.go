package browser_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// unreadable evaluates to the nodes whose name is cut or tiny, or that overlap another.
const unreadable = `(() => {
	const nodes = Array.from(document.querySelectorAll(".node"),
		(node) => ({ node, box: node.getBoundingClientRect(), label: node.querySelector(".label") }));
	const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
	return nodes.filter(({ node, box, label }) => label.scrollWidth > label.clientWidth || parseFloat(getComputedStyle(label).fontSize) < 12 ||
		nodes.some((other) => other.node !== node && meet(box, other.box))).map(({ label }) => label.textContent);
})()`

func TestThePictureShowsWhatIsAttachedToWhatAsItChanges(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	b := w.open(t, "topology")
	b.shows("#topology", "Nothing to draw yet")

	subnet := w.subnet("app", w.network("backend"), "10.0.1.0/24")
	w.router("edge", subnet)
	web := w.instance("web", subnet)
	data := w.volume("data", 10, "")
	b.shows("#loose .node", "volume data 10 GB")
	w.act(volumes+"/"+data+"/actions/attach", "instance_id", web)
	b.shows("#subnet-"+subnet+" .node", "router edge", "subnet app 10.0.1.0/24", "instance web 10.0.1.", "volume data")
	b.shows("#node-"+web+" + .attached .node", "volume data")
	b.shows("#loose")
	assert.Empty(t, eval[[]string](b, unreadable))
	b.checkLayout("topology-5")

	b.follow(`a[href$="as=table"]`)
	b.shows("tbody tr", "network backend ● active nothing", "10.0.1.0/24 network backend",
		"external gateway subnet app", "subnet app", "10 GB instance web")
	b.checkLayout("topology-table")
}

func TestThePictureIsReadableAt200Resources(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.shop("production", 3)
	b := w.open(t, "topology")
	b.checkLayout("topology-25")
	b.shows(".node.again", "router production-edge", "instance bastion 10.0.2.")

	w.shop("staging", 31)
	for i := range 10 {
		w.volume(fmt.Sprint("spare-", i), 1, "")
	}
	b.until(`document.querySelectorAll(".node:not(.again)").length === 200`)
	assert.Empty(t, eval[[]string](b, unreadable))
	assert.Less(t, eval[int](b, "document.documentElement.scrollHeight"), 4*800, "a few screens hold it")
	b.checkLayout("topology-200")

	b.follow(`a[href$="as=table"]`)
	assert.Len(t, b.texts("tbody tr"), 200)
	assert.Contains(t, strings.Join(b.texts("tbody tr"), "\n"), "subnet front, subnet back")
}
