package template

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"

	"github.com/onceplane/onceplane/internal/bom"
	"github.com/onceplane/onceplane/internal/refusal"
)

// toJSON returns a template as compact JSON. One that starts with a brace is JSON, and any other is YAML.
func toJSON(text string) (jsontext.Value, error) {
	if len(text) > maxBytes {
		return nil, InvalidParameter.Errorf("The template has %d bytes, and the limit is %d (512 KiB).", len(text), maxBytes)
	}
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return nil, InvalidParameter.Errorf("The template is not UTF-8 text. Save it as UTF-8.")
	}
	text = string(bom.Trim([]byte(text)))
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		return fromJSON(text)
	}
	return fromYAML(text)
}

func syntaxError(language string, line int, what string) error {
	return InvalidParameter.Errorf("The template's %s is not valid at line %d: %s.", language, line, what)
}

const tooDeep = "it is nested more than 64 levels deep"

func fromJSON(text string) (jsontext.Value, error) {
	lineAt := func(offset int64) int { return 1 + strings.Count(text[:min(int(offset), len(text))], "\n") }
	document := jsontext.Value(text)
	err := document.Format()
	if mistake, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		what := mistake.Err.Error()
		if errors.Is(err, jsontext.ErrDuplicateName) {
			what = repeated(mistake.JSONPointer.LastToken())
		}
		return nil, syntaxError("JSON", lineAt(mistake.ByteOffset), what)
	}
	for decoder := jsontext.NewDecoder(strings.NewReader(text)); err == nil && decoder.PeekKind() != 0; {
		_, err = decoder.ReadToken()
		if decoder.StackDepth() > maxDepth {
			return nil, syntaxError("JSON", lineAt(decoder.InputOffset()), tooDeep)
		}
	}
	return document, err
}

func repeated(key string) string { return `the key "` + refusal.Excerpt(key) + `" is there twice` }

func fromYAML(text string) (jsontext.Value, error) {
	var first, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	err := decoder.Decode(&first)
	if errors.Is(err, io.EOF) {
		return nil, InvalidParameter.Errorf("The template is empty.")
	}
	if err == nil {
		err = decoder.Decode(&second)
	}
	mistake, located := errors.AsType[*yaml.LoadError](err)
	switch {
	case located && mistake.Mark.Line > 0:
		// Quoted, the line shows what an editor hides: a tab, or a no-break space.
		lines := strings.SplitN(text, "\n", mistake.Mark.Line+1)
		line := strings.TrimSuffix(lines[min(mistake.Mark.Line, len(lines))-1], "\r")
		return nil, syntaxError("YAML", mistake.Mark.Line,
			fmt.Sprintf("%.200s, in %q", mistake.Message, refusal.Excerpt(line)))
	case err == nil:
		return nil, syntaxError("YAML", second.Line, "a second document starts here, and a template is one")
	case !errors.Is(err, io.EOF):
		return nil, InvalidParameter.Errorf("The template is not valid YAML: %.300s.", err)
	}
	var document bytes.Buffer
	err = transcoder{jsontext.NewEncoder(&document)}.node(first.Content[0])
	return bytes.TrimSpace(document.Bytes()), err
}

// A transcoder writes YAML as JSON.
type transcoder struct{ *jsontext.Encoder }

func (t transcoder) node(n *yaml.Node) error {
	if n.Kind != yaml.ScalarNode && t.StackDepth() >= maxDepth {
		return syntaxError("YAML", n.Line, tooDeep)
	}
	name, short := strings.CutPrefix(n.Tag, "!")
	if short && name != "" && name[0] != '!' {
		n = longForm(name, *n)
	}
	switch n.Kind {
	case yaml.MappingNode:
		return t.collection(n, jsontext.BeginObject, jsontext.EndObject)
	case yaml.SequenceNode:
		return t.collection(n, jsontext.BeginArray, jsontext.EndArray)
	case yaml.AliasNode:
		return NotSupported.Errorf("The YAML alias *%s at line %d is not supported. Write its value out.",
			refusal.Excerpt(n.Value), n.Line)
	}
	return t.scalar(n)
}

// longForm turns `!Name x` into the mapping `Fn::Name: x`.
func longForm(name string, argument yaml.Node) *yaml.Node {
	if name != ref {
		name = functionPrefix + name
	}
	argument.Tag = ""
	if argument.Kind == yaml.ScalarNode {
		argument.Tag = "!!str"
	}
	return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{
		{Kind: yaml.ScalarNode, Value: name, Line: argument.Line}, &argument,
	}}
}

func (t transcoder) collection(n *yaml.Node, begin, end jsontext.Token) error {
	if err := t.WriteToken(begin); err != nil {
		return err
	}
	for i, child := range n.Content {
		write := t.node
		if n.Kind == yaml.MappingNode && i%2 == 0 {
			write = t.key
		}
		if err := write(child); err != nil {
			return err
		}
	}
	return t.WriteToken(end)
}

func (t transcoder) key(n *yaml.Node) error {
	if n.Kind != yaml.ScalarNode {
		return syntaxError("YAML", n.Line, "a key must be plain text")
	}
	err := t.WriteToken(jsontext.String(n.Value))
	if errors.Is(err, jsontext.ErrDuplicateName) {
		return syntaxError("YAML", n.Line, repeated(n.Value))
	}
	return err
}

// scalar keeps what was written: 2015-09-01 is text and not a time, and 22.10 keeps its last digit.
func (t transcoder) scalar(n *yaml.Node) error {
	tag := n.ShortTag()
	switch {
	case tag == "!!null":
		return t.WriteToken(jsontext.Null)
	case tag == "!!bool":
		return t.WriteToken(jsontext.Bool(strings.EqualFold(n.Value, "true")))
	case (tag == "!!int" || tag == "!!float") && isNumber(n.Value):
		return t.WriteValue(jsontext.Value(n.Value))
	}
	return t.WriteToken(jsontext.String(n.Value))
}

func isNumber(text string) bool {
	value := jsontext.Value(text)
	return value.Kind() == '0' && value.IsValid()
}
