package source

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"gopkg.in/yaml.v3"

	"github.com/onceplane/onceplane/internal/bom"
)

// The limits count all the files of one spec together, with each YAML alias written out.
const (
	maxBytes  = 64 << 20
	maxValues = 2_000_000
	maxDepth  = 500
)

var (
	errTooLarge = errors.New("the spec is over the limit of 64 MiB, counting all its files and each YAML alias written out")
	errTooMany  = errors.New("the spec is over the limit of 2,000,000 values, counting all its files and each YAML alias written out")
	errTooDeep  = errors.New("the spec is nested deeper than the limit of 500 levels; a YAML alias may contain itself")
)

func isOverLimit(err error) bool {
	return errors.Is(err, errTooLarge) || errors.Is(err, errTooMany) || errors.Is(err, errTooDeep)
}

// A parser turns files into trees, within one set of limits.
type parser struct{ read, written, values int }

func (p *parser) text(file io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(file, int64(maxBytes-p.read+1)))
	if p.read += len(text); p.read > maxBytes {
		return nil, errTooLarge
	}
	return bytes.ToValidUTF8(bom.Decode(text), []byte("\uFFFD")), err
}

func (p *parser) parse(file io.Reader) (*Node, error) {
	text, err := p.text(file)
	if err != nil {
		return nil, err
	}
	// JSON is YAML too, but a JSON parser is ten times as fast.
	if jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true)) {
		return p.fromJSON(jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true)), 0)
	}
	marks := 0 // the YAML parser has no limit of its own, and each value follows one of these
	for _, mark := range []string{"\n", "\r", ",", "[", "{", "- "} {
		marks += bytes.Count(text, []byte(mark))
	}
	if marks -= bytes.Count(text, []byte("\r\n")); p.values+marks > maxValues {
		return nil, errTooMany
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, cmp.Or(jsonError(text), err)
	}
	return p.fromYAML(&document, 0)
}

// jsonError is nil unless the text was meant to be JSON. The YAML parser would name the line where the object starts.
func jsonError(text []byte) error {
	err := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true)).SkipValue()
	broken, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok || !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return nil
	}
	return fmt.Errorf("line %d: %w", 1+bytes.Count(text[:broken.ByteOffset], []byte("\n")), broken.Err)
}

func (p *parser) count(text string, depth int) error {
	switch p.values, p.written = p.values+1, p.written+len(text); {
	case p.values > maxValues:
		return errTooMany
	case p.written > maxBytes:
		return errTooLarge
	case depth > maxDepth:
		return errTooDeep
	}
	return nil
}

var tokenKinds = [256]Kind{'t': Bool, 'f': Bool, '0': Number, '"': String, '[': Array, '{': Object}

func (p *parser) fromJSON(tokens *jsontext.Decoder, depth int) (*Node, error) {
	token, err := tokens.ReadToken()
	if err != nil {
		return nil, err
	}
	n := &Node{kind: tokenKinds[token.Kind()]}
	if n.kind != Null && n.kind < Array {
		n.text = token.String()
	}
	if err := p.count(n.text, depth); err != nil || n.kind < Array {
		return n, err
	}
	for tokens.PeekKind() != ']' && tokens.PeekKind() != '}' {
		name := ""
		if n.kind == Object {
			if token, err = tokens.ReadToken(); err != nil {
				return nil, err
			}
			name = token.String()
		}
		child, err := p.fromJSON(tokens, depth+1)
		if err != nil {
			return nil, err
		}
		child.Name, n.children = name, append(n.children, child)
	}
	_, err = tokens.ReadToken()
	return n, err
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
		key := y.Content[i]
		if key.Alias != nil {
			key = key.Alias
		}
		child, err := p.fromYAML(y.Content[i+1], depth+1)
		switch p.written += len(key.Value); {
		case err != nil:
			return nil, err
		case key.Tag != "!!merge":
			child.Name, n.children = key.Value, append(n.children, child)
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
				has[child.Name], n.children = true, append(n.children, child)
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
		var f float64
		if isJSONNumber(y.Value) {
			return &Node{kind: Number, text: y.Value}
		} else if y.Decode(&f) == nil && !math.IsInf(f, 0) && !math.IsNaN(f) {
			return &Node{kind: Number, text: strconv.FormatFloat(f, 'f', -1, 64)}
		}
	}
	return &Node{kind: String, text: y.Value}
}
