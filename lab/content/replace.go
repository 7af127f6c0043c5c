package content

import (
	"bytes"
	"encoding/xml"
	"net/url"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/bom"
)

// A source is where a value is written in its body, after any byte-order mark, and how.
type source struct {
	start, end int
	escaping   escaping
}

type escaping byte

const (
	fixed escaping = iota // the value cannot be replaced
	verbatim
	jsonString
	xmlText
	formValue
)

func (e escaping) apply(value string) []byte {
	switch e {
	case jsonString:
		quoted, _ := jsontext.AppendQuote(nil, value) // it mends invalid UTF-8
		return quoted
	case xmlText:
		var escaped bytes.Buffer
		_ = xml.EscapeText(&escaped, []byte(value)) // a Buffer cannot fail
		return escaped.Bytes()
	case formValue:
		return []byte(url.QueryEscape(value))
	default:
		return []byte(value)
	}
}

// Replaceable reports whether [Node.Replace] can change the value. It cannot change a null, a file, an attribute,
// an empty element, or anything in CBOR or an event stream.
func (n *Node) Replaceable() bool { return n != nil && n.source.escaping != fixed }

// Replace returns a copy of the body that the node was parsed from, with another value in its place. Every other
// byte stays, except that UTF-16 becomes UTF-8. The value of a Number or a Bool is written as it is given.
func (n *Node) Replace(body []byte, value string) []byte {
	if !n.Replaceable() {
		return bytes.Clone(body)
	}
	text := bom.Decode(body)
	mark, isUTF8 := bytes.CutSuffix(body, text)
	if !isUTF8 {
		mark = nil
	}
	return slices.Concat(mark, text[:n.source.start], n.source.escaping.apply(value), text[n.source.end:])
}

func (n *Node) forgetSource() {
	n.source = source{}
	for _, child := range n.Children {
		child.forgetSource()
	}
}
