package console

import (
	"github.com/dustin/go-humanize/english"
	"github.com/jinzhu/inflection"

	"github.com/onceplane/onceplane/handlers/console/topology"
	"github.com/onceplane/onceplane/resources/browse"
)

type topologyView struct {
	*frame
	topology.Picture
	// Cut names the types of which only the first Most are drawn.
	Cut  string
	Most int
	// MoreObjects says that the mock has more than are drawn.
	MoreObjects bool
}

func drawTopology(f *frame) error {
	t, err := browse.In(f.Sandbox).Topology()
	if err != nil {
		return err
	}
	for i, resourceType := range t.Cut {
		t.Cut[i] = english.PluralWord(2, words(resourceType), "")
	}
	return render(f, "topology.html", topologyView{
		frame: f, Picture: topology.Draw(t),
		Cut: english.WordSeries(t.Cut, "and"), Most: browse.MaxDrawn, MoreObjects: t.MoreObjects,
	})
}

// A placed node is one with the address of its page.
type placed struct {
	*topology.Node
	View *topologyView
	Href string
}

// Plural is the heading of a group.
func (topologyView) Plural(resourceType string) string { return inflection.Plural(words(resourceType)) }

// Place prepares a node for the template "node".
func (v topologyView) Place(n *topology.Node) placed {
	return placed{n, &v, v.At("resource", "id", n.ID)}
}
