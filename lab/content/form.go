package content

import (
	"net/url"
	"strings"
)

// ParseQuery reads a URL's query. It keeps a field that is badly escaped as it is, where [url.ParseQuery] would drop it.
func ParseQuery(encoded string) *Node {
	root, _ := parseForm(encoded) // past the limit it has the first fields
	return root
}

func parseForm(encoded string) (*Node, error) {
	root := &Node{Kind: Form}
	end := -1
	for field := range strings.SplitSeq(encoded, "&") {
		end += len("&") + len(field)
		if field == "" {
			continue
		}
		if len(root.Children) == maxValues {
			return root, errTooComplex
		}
		name, value, hasValue := strings.Cut(field, "=")
		child := &Node{Name: unescape(name), Value: unescape(value)}
		if hasValue {
			child.source = source{start: end - len(value), end: end, escaping: formValue}
		}
		root.Children = append(root.Children, child)
	}
	return root, nil
}

// unescape returns a copy, since a part of a string keeps the whole in memory.
func unescape(escaped string) string {
	plain, err := url.QueryUnescape(escaped)
	if err != nil {
		plain = escaped
	}
	return strings.Clone(plain)
}
