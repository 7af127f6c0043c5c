package topology

import (
	"cmp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/resources/browse"
)

// This file draws the mock's objects. Each hangs from the first object that it refers to, and is repeated under a few others.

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
		n := &Node{Type: o.Type, ID: o.ID, Name: cmp.Or(o.Name, browse.OwnID(o.ID)), Status: o.Status, Note: strings.ReplaceAll(o.Type, "_", " ")}
		d.first[o.ID], d.drawn = n, append(d.drawn, n)
	}
	hangsFrom := map[*Node]*Node{}
	for _, o := range all {
		n := d.first[o.ID]
		repeats := 0
		for _, id := range o.To {
			holder := d.first[id]
			d.holders[n.ID] = append(d.holders[n.ID], holder)
			switch levels := levelsAbove(holder, hangsFrom); {
			case hangsFrom[holder] == n: // they refer to each other
			case hangsFrom[n] == nil && !slices.Contains(levels, n) && len(levels)+n.height() <= deepest:
				hangsFrom[n], holder.Attached = holder, append(holder.Attached, n)
			case repeats < mostRepeats:
				again := &Node{Type: n.Type, ID: n.ID, Name: n.Name, Status: n.Status, Note: n.Note, Again: true}
				repeats, holder.Attached, d.Repeats = repeats+1, append(holder.Attached, again), true
			}
		}
	}
	for _, o := range all {
		if n := d.first[o.ID]; hangsFrom[n] == nil {
			i := slices.IndexFunc(d.Groups, func(g Group) bool { return g.Type == n.Type })
			if i < 0 {
				i, d.Groups = len(d.Groups), append(d.Groups, Group{Type: n.Type})
			}
			d.Groups[i].Nodes = append(d.Groups[i].Nodes, n)
			n.widen()
		}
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
