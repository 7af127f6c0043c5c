package source

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// This file turns YAML into a tree, and back. The version of the library is the one that the overlay library takes.

func (p *parser) parseYAML(text []byte) (*Node, error) {
	// The library has no limit of its own, and each value follows one of these.
	atMost := -bytes.Count(text, []byte("\r\n"))
	for _, separator := range []string{"\n", "\r", ",", "[", "{", "- "} {
		atMost += bytes.Count(text, []byte(separator))
	}
	if p.values+atMost > maxValues {
		return nil, errTooMany
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, cmp.Or(jsonError(text), errors.New(strings.TrimPrefix(err.Error(), "yaml: ")))
	}
	return p.fromYAML(&document, 0)
}

func (p *parser) fromYAML(y *yaml.Node, depth int) (*Node, error) {
	if err := p.count(y.Value, depth); err != nil {
		return nil, fmt.Errorf("line %d: %w", y.Line, err)
	}
	switch y.Kind {
	case yaml.DocumentNode:
		return p.fromYAML(y.Content[0], depth)
	case yaml.AliasNode:
		return p.fromYAML(y.Alias, depth+1)
	case yaml.MappingNode:
		return p.fromMapping(y, depth)
	case yaml.SequenceNode:
		n := &Node{kind: Array}
		for _, item := range y.Content {
			child, err := p.fromYAML(item, depth+1)
			if err != nil {
				return nil, err
			}
			n.children = append(n.children, child)
		}
		return n, nil
	default:
		return fromScalar(y), nil
	}
}

func (p *parser) fromMapping(y *yaml.Node, depth int) (*Node, error) {
	n := &Node{kind: Object}
	var merged []*Node // by "<<"
	for i := 0; i+1 < len(y.Content); i += 2 {
		key := cmp.Or(y.Content[i].Alias, y.Content[i])
		child, err := p.fromYAML(y.Content[i+1], depth+1)
		p.written += len(key.Value)
		switch {
		case err != nil:
			return nil, err
		case key.Tag != "!!merge":
			n.add(key.Value, child)
		case child.Is(Array):
			merged = append(merged, child.children...)
		default:
			merged = append(merged, child)
		}
	}
	if merged == nil {
		return n, nil
	}
	has := map[string]bool{}
	for _, child := range n.children {
		has[child.Name] = true
	}
	for _, other := range merged {
		for _, child := range other.Members() {
			if !has[child.Name] {
				has[child.Name] = true
				n.add(child.Name, child)
			}
		}
	}
	return n, nil
}

// fromScalar keeps a date as the text that it was written as.
func fromScalar(y *yaml.Node) *Node {
	switch y.ShortTag() {
	case "!!null":
		return &Node{}
	case "!!bool":
		truth, _ := strconv.ParseBool(y.Value)
		return &Node{kind: Bool, text: strconv.FormatBool(truth)}
	case "!!int", "!!float":
		if isJSONNumber(y.Value) {
			return &Node{kind: Number, text: y.Value}
		}
		var f float64
		if y.Decode(&f) == nil && !math.IsInf(f, 0) && !math.IsNaN(f) {
			return &Node{kind: Number, text: strconv.FormatFloat(f, 'f', -1, 64)}
		}
	}
	return &Node{kind: String, text: y.Value}
}

var yamlTags = map[Kind]string{
	Null: "!!null", Bool: "!!bool", Number: "!!float", String: "!!str", Array: "!!seq", Object: "!!map",
}

func (n *Node) toYAML() *yaml.Node {
	y := &yaml.Node{Kind: yaml.ScalarNode, Tag: yamlTags[n.kind], Value: n.text}
	switch n.kind {
	case Array:
		y.Kind = yaml.SequenceNode
	case Object:
		y.Kind = yaml.MappingNode
	default:
	}
	for _, child := range n.children {
		if n.kind == Object {
			y.Content = append(y.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: child.Name})
		}
		y.Content = append(y.Content, child.toYAML())
	}
	return y
}
