package source

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/speakeasy-api/openapi-overlay/pkg/overlay"
	"gopkg.in/yaml.v3"
)

// applyOverlay applies an OpenAPI Overlay (https://spec.openapis.org/overlay/v1.0.0).
func (d *Document) applyOverlay(name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	written, err := new(parser).parse(file)
	if err != nil {
		return err
	}
	if written.Own("overlay") == nil || !written.Own("actions").Is(Array) {
		return errors.New(`this is no OpenAPI Overlay: it needs "overlay: 1.0.0" and a list of "actions"`)
	}
	link(d.Node)
	d.inlineOperations()
	tree := d.toYAML()
	for i, action := range written.Own("actions").Items() {
		matched, err := apply(tree, action)
		if err != nil {
			return fmt.Errorf("action %d: %w", i+1, err)
		}
		if !matched {
			d.warn("%s: the target %.200q of action %d matches nothing", name, action.Own("target").Text(), i+1)
		}
	}
	d.Node, err = new(parser).fromYAML(tree, 0)
	return err
}

func apply(tree *yaml.Node, written *Node) (matched bool, err error) {
	action := overlay.Action{Target: written.Own("target").Text(), Remove: written.Own("remove").True()}
	update := written.Own("update")
	if action.Target == "" || update == nil && !action.Remove {
		return false, errors.New(`it needs a "target", and "update" or "remove: true"`)
	}
	one := overlay.Overlay{JSONPathVersion: "rfc9535"}
	path, err := one.NewPath(action.Target, nil)
	if err != nil {
		return false, fmt.Errorf("the target is no JSONPath (RFC 9535); "+
			"write a name with a - or a / in it as ['name']: %w", err)
	}
	targets := path.Query(tree)
	if len(targets) == 0 {
		return false, nil
	}
	if update != nil {
		// The standard appends it, where the library would replace the list.
		if targets[0].Kind == yaml.SequenceNode && !update.Is(Array) {
			update = &Node{kind: Array, children: []*Node{update}}
		}
		action.Update = *update.toYAML()
	}
	one.Actions = []overlay.Action{action}
	return true, one.ApplyTo(tree)
}

// inlineOperations writes out the paths and operations that are references, so that a target can reach into them.
func (d *Document) inlineOperations() {
	inline := func(n *Node) []*Node {
		if n.Target() != nil {
			n.children = slices.Clone(n.Members())
			n.target = nil
			for i, child := range n.children {
				n.children[i] = new(*child)
			}
		}
		return n.Members()
	}
	for _, path := range inline(d.Own("paths")) {
		for _, operation := range inline(path) {
			if operation.Name != "parameters" && operation.Name != "servers" {
				inline(operation)
			}
		}
	}
}
