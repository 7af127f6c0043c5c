package probe

import (
	"regexp"
	"strings"

	"github.com/onceplane/onceplane/lab/content"
)

// A field is one value of a body or a query that can be changed.
type field struct {
	// Path is dotted. Name is its last part that is no index.
	Path, Name string
	Text       string
	node       *content.Node
}

// writeInto returns a copy of the body from which the field was read, with the text as its value.
func (f field) writeInto(body []byte, text string) []byte { return f.node.Replace(body, text) }

// bodyFields reads as far as the body is well formed.
func bodyFields(contentType string, body []byte) []field {
	root, _ := content.Parse(contentType, body)
	return fieldsOf(root)
}

// isUnstructured reports whether a body has content, in no format that has fields.
func isUnstructured(contentType string, body []byte) bool {
	root, _ := content.Parse(contentType, body)
	return len(body) > 0 && root.Kind == content.Text
}

func queryFields(query string) []field { return fieldsOf(content.ParseQuery(query)) }

var lastName = regexp.MustCompile(`([^.\[\]]*[^.\[\]\d][^.\[\]]*)[.\[\]\d]*$`)

func fieldsOf(root *content.Node) []field {
	var all []field
	for path, leaf := range root.Leaves() {
		if !leaf.Replaceable() {
			continue
		}
		if root.Kind == content.Element { // an element keeps its path when a list grows to two
			path = strings.TrimSuffix(strings.ReplaceAll(path, ".0.", "."), ".0")
		}
		f := field{Path: path, Text: leaf.Value, node: leaf}
		name := lastName.FindStringSubmatch(path)
		if name != nil {
			f.Name = name[1]
		}
		all = append(all, f)
	}
	return all
}
