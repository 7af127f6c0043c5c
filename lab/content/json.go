package content

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

type jsonReader struct {
	*parser
	tokens *jsontext.Decoder
	length int
}

func (p *parser) json(text []byte) (*Node, error) {
	r := jsonReader{parser: p, tokens: jsontext.NewDecoder(bytes.NewBuffer(text)), length: len(text)}
	root, err := r.value()
	if root == nil {
		return &Node{}, err
	}
	if err == nil && len(bytes.TrimSpace(text[r.tokens.InputOffset():])) > 0 {
		err = errors.New("more follows the document")
	}
	return root, err
}

// value returns nil if nothing of the next value can be read.
func (r jsonReader) value() (*Node, error) {
	if err := r.admit(r.tokens.StackDepth()); err != nil {
		return nil, err
	}
	switch r.tokens.PeekKind() {
	case '{':
		return r.container(Object)
	case '[':
		return r.container(Array)
	default:
		return r.scalar()
	}
}

func (r jsonReader) container(kind Kind) (*Node, error) {
	n := &Node{Kind: kind}
	if _, err := r.tokens.ReadToken(); err != nil {
		return nil, err
	}
	for r.tokens.PeekKind() != '}' && r.tokens.PeekKind() != ']' {
		var name string
		if kind == Object {
			token, err := r.tokens.ReadToken()
			if err != nil {
				return n, err
			}
			name = token.String()
		}
		child, err := r.value()
		if child != nil {
			child.Name = name
			n.Children = append(n.Children, child)
		}
		if err != nil {
			return n, err
		}
	}
	_, err := r.tokens.ReadToken()
	return n, err
}

func (r jsonReader) scalar() (*Node, error) {
	raw, err := r.tokens.ReadValue()
	if err != nil {
		return nil, err
	}
	end := int(r.tokens.InputOffset())
	at := source{start: end - len(raw), end: end, escaping: verbatim}
	switch raw.Kind() {
	case '"':
		text, err := jsontext.AppendUnquote(nil, raw)
		at.escaping = jsonString
		return &Node{Value: string(text), source: at}, err
	case '0':
		if end == r.length {
			return nil, io.ErrUnexpectedEOF // it may have had more digits
		}
		number := raw.Clone()
		err := number.Canonicalize(jsontext.CanonicalizeRawInts(false))
		return &Node{Kind: Number, Value: string(number), source: at}, err
	case 'n':
		return &Node{Kind: Null, Value: "null"}, nil
	default:
		return &Node{Kind: Bool, Value: string(raw), source: at}, nil
	}
}
