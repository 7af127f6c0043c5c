package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/bom"
)

// The limits of a spec.
const (
	maxBytes  = 64 << 20
	maxValues = 2_000_000
	maxDepth  = 500

	howCounted = "counting all its files and each YAML alias written out"
)

var (
	errTooLarge = errors.New("the spec is over the limit of 64 MiB, " + howCounted)
	errTooMany  = errors.New("the spec is over the limit of 2,000,000 values, " + howCounted)
	errTooDeep  = errors.New("the spec is nested deeper than the limit of 500 levels; a YAML alias may contain itself")
)

func isOverLimit(err error) bool {
	return errors.Is(err, errTooLarge) || errors.Is(err, errTooMany) || errors.Is(err, errTooDeep)
}

// A parser turns files into trees, within one set of limits.
type parser struct{ read, written, values int }

// ToJSON converts one YAML document, and keeps the order of its members.
func ToJSON(text string) ([]byte, error) {
	root, err := new(parser).parse(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	return root.AppendJSON(nil), nil
}

// parseFile takes the function that opens the file.
func (p *parser) parseFile(open func(string) (*os.File, error), name string) (*Node, error) {
	file, err := open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	root, err := p.parse(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return root, nil
}

func (p *parser) text(file io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(file, int64(maxBytes-p.read+1)))
	p.read += len(text)
	if p.read > maxBytes {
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
	return p.parseYAML(text)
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
	p.values++
	p.written += len(text)
	switch {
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
			token, err = tokens.ReadToken()
			if err != nil {
				return nil, err
			}
			name = token.String()
		}
		child, err := p.fromJSON(tokens, depth+1)
		if err != nil {
			return nil, err
		}
		n.add(name, child)
	}
	_, err = tokens.ReadToken()
	return n, err
}
