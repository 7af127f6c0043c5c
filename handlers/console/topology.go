package console

import (
	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/handlers/console/topology"
	"github.com/onceplane/onceplane/internal/lab"
)

func topologyScreen() screen {
	return screen{path: "topology", tab: "topology", title: "Topology", stale: stateStale, draw: drawTopology}
}

type topologyView struct {
	*frame
	topology.Picture
	// Cut names the types of which only the first Most are drawn.
	Cut  string
	Most int
}

func drawTopology(f *frame) error {
	t, err := f.Sandbox.Topology()
	if err != nil {
		return err
	}
	for i, resourceType := range t.Cut {
		t.Cut[i] = english.PluralWord(2, words(resourceType), "")
	}
	return render(f, "topology.html", topologyView{f, topology.Draw(t), english.WordSeries(t.Cut, "and"), lab.MaxDrawn})
}

// A placed node is one with the address of its page.
type placed struct {
	*topology.Node
	View *topologyView
	Href string
}

// Place prepares a node for the template "node".
func (v topologyView) Place(n *topology.Node) placed {
	return placed{n, &v, v.At("resource", "id", n.ID)}
}
