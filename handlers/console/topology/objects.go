package topology

import (
	"cmp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/resources/browse"
)

// This file draws the mock's objects. Each hangs from the first object that it refers to, and is repeated under a
// few others.

const (
	deepest     = 4 // levels of objects within each other
	mostRepeats = 3
	// widest is how many nodes may hang from one in a column. With more, it takes a whole row.
	widest = 4
)

// A Group is the objects of one type that hang from no other.
type Group struct {
	Type  string
	Nodes []*Node
}

func (d *drawing) objects(all []browse.Object) {
	for _, o := range all {
		name := cmp.Or(o.Name, browse.OwnID(o.ID))
		d.addFirst(&Node{Type: o.Type, ID: o.ID, Name: name, Status: o.Status, Note: strings.ReplaceAll(o.Type, "_", " ")})
	}
	hangsFrom := map[*Node]*Node{}
	for _, o := range all {
		n := d.first[o.ID]
		repeats := 0
		for _, id := range o.To {
			holder := d.first[id]
			d.holders[n.ID] = append(d.holders[n.ID], holder)
			levels := levelsAbove(holder, hangsFrom)
			switch {
			case hangsFrom[holder] == n: // they refer to each other
			case hangsFrom[n] == nil && !slices.Contains(levels, n) && len(levels)+n.height() <= deepest:
				hangsFrom[n] = holder
				holder.Attached = append(holder.Attached, n)
			case repeats < mostRepeats:
				again := &Node{Type: n.Type, ID: n.ID, Name: n.Name, Status: n.Status, Note: n.Note, Again: true}
				holder.Attached = append(holder.Attached, again)
				repeats++
				d.Repeats = true
			}
		}
	}
	var roots []*Node
	for _, o := range all {
		n := d.first[o.ID]
		if hangsFrom[n] == nil {
			n.widen()
			roots = append(roots, n)
		}
	}
	types, nodes := xslices.Group(roots, func(n *Node) string { return n.Type })
	for _, t := range types {
		d.Groups = append(d.Groups, Group{t, nodes[t]})
	}
}

// levelsAbove are the node and all that it hangs from.
func levelsAbove(n *Node, hangsFrom map[*Node]*Node) (levels []*Node) {
	for ; n != nil; n = hangsFrom[n] {
		levels = append(levels, n)
	}
	return levels
}

func (n *Node) height() (below int) {
	for _, child := range n.Attached {
		if !child.Again {
			below = max(below, child.height())
		}
	}
	return below + 1
}

// widen sets Wide in the whole tree, and returns its size.
func (n *Node) widen() (size int) {
	for _, child := range n.Attached {
		size += child.widen()
	}
	n.Wide = size > widest
	return size + 1
}
