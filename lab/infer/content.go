package infer

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/xml"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// This file reads JSON, XML, forms and multipart bodies into one shape.

// A node is a document, or a named value in one.
type node struct {
	name, value string
	kind        kind
	children    []*node
}

type kind byte

const (
	text    kind = iota
	literal      // a JSON number, true, false or null
	object
	array
	element // of XML
	form
)

// A document past these limits is compared byte for byte.
const (
	maxDepth = 64
	maxParts = 10_000
)

var errTooComplex = errors.New("the document is too deep, or has too many parts")

// child returns the first of that name, or nil. Like text, it may be called on nil.
func (n *node) child(name string) *node {
	if n != nil {
		for _, c := range n.children {
			if c.name == name {
				return c
			}
		}
	}
	return nil
}

func (n *node) text() string {
	if n == nil || n.kind == literal && n.value == "null" {
		return ""
	}
	return n.value
}

// parseBody returns as much of the content as can be read. If that is not all of it, it also returns a digest of the bytes.
func parseBody(contentType string, body io.Reader) (content *node, digest []byte) {
	hash := sha256.New()
	body = io.TeeReader(body, hash)
	var err error
	if mediaType, parameters, _ := mime.ParseMediaType(contentType); strings.HasPrefix(mediaType, "multipart/") {
		content, err = parseMultipart(multipart.NewReader(body, parameters["boundary"]))
	} else {
		start, _ := io.ReadAll(io.LimitReader(body, MaxParsed+1)) // a body that breaks off counts as far as it goes
		if content, err = parseDocument(start); content.kind == text && mediaType == "application/x-www-form-urlencoded" {
			content, err = parseForm(string(start)), nil
		}
		if len(start) > MaxParsed {
			err = errTooComplex
		}
	}
	if err == nil {
		return content, nil
	}
	_, _ = io.Copy(io.Discard, body)
	return content, hash.Sum(nil)
}

// parseDocument goes by the first character, since Content-Type is often wrong. With an error it returns the part before it.
func parseDocument(body []byte) (*node, error) {
	root := &node{}
	switch body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\uFEFF"))); {
	case len(body) == 0:
		return root, nil
	case body[0] == '{' || body[0] == '[':
		tokens := jsontext.NewDecoder(bytes.NewBuffer(body))
		err := root.readJSON(tokens)
		if err == nil && tokens.InputOffset() < int64(len(body)) {
			err = errors.New("more follows the document")
		}
		return root, err
	case body[0] == '<':
		err := root.readXML(xml.NewDecoder(bytes.NewReader(body)), 0)
		if len(root.children) != 1 {
			return root, errors.New("the document has no single root")
		}
		return root.children[0], err
	}
	return root, errors.New("the body is neither JSON nor XML")
}

func (n *node) readJSON(tokens *jsontext.Decoder) error {
	token, err := tokens.ReadToken()
	switch {
	case err != nil:
		return err
	case tokens.StackDepth() > maxDepth:
		return errTooComplex
	case token.Kind() == '{':
		n.kind = object
	case token.Kind() == '[':
		n.kind = array
	case token.Kind() == '"':
		n.value = token.String()
		return nil
	default:
		value := jsontext.Value(token.String())
		err := value.Canonicalize(jsontext.CanonicalizeRawInts(false)) // so that 1.50 is 1.5
		n.kind, n.value = literal, string(value)
		return err
	}
	for tokens.PeekKind() != '}' && tokens.PeekKind() != ']' {
		c := &node{}
		if n.kind == object {
			if token, err = tokens.ReadToken(); err != nil {
				return err
			}
			c.name = token.String()
		}
		n.children = append(n.children, c)
		if err := c.readJSON(tokens); err != nil {
			return err
		}
	}
	_, err = tokens.ReadToken()
	return err
}

func (n *node) readXML(tokens *xml.Decoder, depth int) error {
	var value []byte
	for depth <= maxDepth {
		token, err := tokens.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			c := &node{name: token.Name.Local, kind: element}
			for _, attribute := range token.Attr {
				c.children = append(c.children, &node{name: attribute.Name.Local, value: attribute.Value})
			}
			n.children = append(n.children, c)
			if err := c.readXML(tokens, depth+1); err != nil {
				return err
			}
		case xml.CharData:
			value = append(value, token...)
		case xml.EndElement:
			n.value = string(bytes.TrimSpace(value))
			return nil
		}
	}
	return errTooComplex
}

// parseForm keeps a field that is badly escaped as it is, where [url.ParseQuery] would drop it.
func parseForm(encoded string) *node {
	unescape := func(s string) string {
		if plain, err := url.QueryUnescape(s); err == nil {
			return plain
		}
		return s
	}
	root := &node{kind: form}
	for field := range strings.SplitSeq(encoded, "&") {
		if name, value, _ := strings.Cut(field, "="); field != "" {
			root.children = append(root.children, &node{name: unescape(name), value: unescape(value)})
		}
	}
	return root
}

// parseMultipart keeps the text of a short part, and a digest of any other.
func parseMultipart(parts *multipart.Reader) (*node, error) {
	const short = 1 << 10
	root := &node{kind: form}
	for len(root.children) < maxParts {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped one means that the body was cut short
			return root, nil
		} else if err != nil {
			return root, err
		}
		hash := sha256.New()
		start, _ := io.ReadAll(io.TeeReader(io.LimitReader(part, short), hash)) // the next read fails too
		more, err := io.Copy(hash, part)
		if err != nil {
			return root, err
		}
		c := &node{name: string(cut([]byte(part.FormName()), short)), value: string(start)}
		if more > 0 || part.FileName() != "" {
			hash.Write([]byte(part.FileName()))
			c.value = hex.EncodeToString(hash.Sum(nil))
		}
		root.children = append(root.children, c)
	}
	return root, errTooComplex
}

func cut(b []byte, most int) []byte { return b[:min(len(b), most)] }
