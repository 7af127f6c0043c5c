package source

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/speakeasy-api/openapi-overlay/pkg/overlay"
	"gopkg.in/yaml.v3"
)

// applyOverlay applies an OpenAPI Overlay (https://spec.openapis.org/overlay/v1.1.0).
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
		return errors.New(`this is no OpenAPI Overlay: it needs "overlay: 1.1.0" and a list of "actions"`)
	}
	d.link()
	d.inlineOperations()
	tree := d.toYAML()
	copies := new(parser)
	for i, action := range written.Own("actions").Items() {
		matched, err := apply(tree, action, copies)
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

// apply counts what the action copies against the limits of the parser.
func apply(tree *yaml.Node, written *Node, copies *parser) (matched bool, err error) {
	action := overlay.Action{Target: written.Own("target").Text(), Remove: written.Own("remove").True()}
	update := written.Own("update")
	copied := written.Own("copy")
	if action.Target == "" || !action.Remove && (update == nil) == (copied == nil) {
		return false, errors.New(`it needs a "target", and one of "update", "copy" and "remove: true"`)
	}
	targets, err := query(tree, "target", action.Target)
	if len(targets) == 0 {
		return false, err
	}
	if copied != nil && !action.Remove {
		update, err = copies.copyOf(tree, copied.Text(), len(targets))
		if err != nil {
			return false, err
		}
	}
	if update != nil {
		// The standard appends it, where the library would replace the list.
		if targets[0].Kind == yaml.SequenceNode && !update.Is(Array) {
			update = &Node{kind: Array, children: []*Node{update}}
		}
		action.Update = *update.toYAML()
	}
	one := overlay.Overlay{JSONPathVersion: jsonPathVersion, Actions: []overlay.Action{action}}
	return true, one.ApplyTo(tree)
}

const jsonPathVersion = "rfc9535"

// query takes the JSONPath that is in a field of an action.
func query(tree *yaml.Node, field, text string) ([]*yaml.Node, error) {
	path, err := (&overlay.Overlay{JSONPathVersion: jsonPathVersion}).NewPath(text, nil)
	if err != nil {
		return nil, fmt.Errorf("the %s is no JSONPath (RFC 9535); "+
			"write a name with a - or a / in it as ['name']: %w", field, err)
	}
	return path.Query(tree), nil
}

// copyOf returns the one node that the JSONPath selects, and counts it once for each target.
func (p *parser) copyOf(tree *yaml.Node, path string, targets int) (n *Node, err error) {
	found, err := query(tree, "copy", path)
	if err == nil && len(found) != 1 {
		err = fmt.Errorf("the copy %.200q must match one node, and it matches %d", path, len(found))
	}
	for i := 0; i < targets && err == nil; i++ {
		n, err = p.fromYAML(found[0], 0)
	}
	return n, err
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
