package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/onceplane/onceplane/internal/bom"
)

// This file turns text into nodes, and hides aliases and merge keys from the rest.

// maxSize bounds the file, and also what it would be with every alias written out.
const maxSize = 1 << 20

// A mistake is something wrong at a line of the file. It quotes no value that may be a secret.
type mistake struct {
	line int
	what string
}

func (m mistake) Error() string { return m.what }

func mistakeAt(n *yaml.Node, format string, args ...any) error {
	return mistake{n.Line, fmt.Sprintf(format, args...)}
}

// parse returns the top node of the only document.
func parse(text []byte) (top *yaml.Node, err error) {
	text = bom.Decode(text)
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF) && top == nil:
			return nil, errors.New("the file is empty")
		case errors.Is(err, io.EOF):
			_, err := writtenOut(top, map[*yaml.Node]int{})
			return top, err
		case err != nil:
			return nil, syntaxMistake(text, err)
		case isNull(document.Content[0]):
		case top != nil:
			return nil, mistakeAt(&document, "a second document starts here, and the file must be one")
		default:
			top = document.Content[0]
		}
	}
}

func syntaxMistake(text []byte, err error) error {
	cause, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return err
	}
	line := cause.Mark.Line
	if line == 0 { // bytes that are no text have only an offset
		line = 1 + bytes.Count(text[:min(cause.Mark.Index, len(text))], []byte("\n"))
	}
	what := fmt.Sprintf("this is not valid YAML: %.200s", cause.Message)
	start := cause.ContextMark.Line
	if start > 0 && start != line {
		what += fmt.Sprintf(", %s that starts on line %d", cause.ContextMsg, start)
	}
	return mistake{line, what + hiddenCause(string(text))}
}

// hiddenCause names a character that YAML does not take for a space, although an editor shows it as one.
func hiddenCause(text string) string {
	for i, line := range strings.Split(text, "\n") {
		switch {
		case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
			return fmt.Sprintf("; line %d is indented with a tab, where YAML needs spaces", i+1)
		case strings.Contains(line, ":\u00a0"), strings.HasPrefix(strings.TrimLeft(line, " -"), "\u00a0"):
			return fmt.Sprintf("; line %d has a no-break space, where YAML needs a plain one", i+1)
		}
	}
	return ""
}

// writtenOut returns about how many bytes a node would have without aliases. Sizes has those that are known.
func writtenOut(n *yaml.Node, sizes map[*yaml.Node]int) (int, error) {
	if n.Kind == yaml.AliasNode {
		size, known := sizes[n.Alias]
		if !known {
			return 0, mistakeAt(n, "the alias *%.80s stands inside its own anchor", n.Value)
		}
		return size, nil
	}
	size := 1 + len(n.Value)
	for _, child := range n.Content {
		more, err := writtenOut(child, sizes)
		if err != nil {
			return 0, err
		}
		size += more
		if size > maxSize {
			return 0, mistakeAt(child, "with its aliases written out, the file is larger than its limit of 1 MiB")
		}
	}
	sizes[n] = size
	return size, nil
}

func resolved(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

// itemsOf returns the items of a list, with those of any list in it. Anything else stands for a list of one.
func itemsOf(n *yaml.Node) (items []*yaml.Node) {
	n = resolved(n)
	if n.Kind != yaml.SequenceNode {
		return []*yaml.Node{n}
	}
	for _, item := range n.Content {
		items = append(items, itemsOf(item)...)
	}
	return items
}

// A member is one key of a mapping, with its value.
type member struct{ key, value *yaml.Node }

// membersOf returns a mapping's own members in order, and then those that it merges in with <<.
func membersOf(n *yaml.Node, what string) ([]member, error) {
	if n.Kind != yaml.MappingNode {
		return nil, mistakeAt(n, "%s must be a mapping, with lines such as KEY: VALUE", what)
	}
	var members, merged []member
	lineOf := map[string]int{}
	for pair := range slices.Chunk(n.Content, 2) {
		m := member{resolved(pair[0]), resolved(pair[1])}
		switch {
		case m.key.Kind != yaml.ScalarNode:
			return nil, mistakeAt(m.key, "a key of %s must be a name", what)
		case m.key.ShortTag() == "!!merge":
			for _, source := range itemsOf(m.value) {
				more, err := membersOf(source, "what << merges")
				if err != nil {
					return nil, err
				}
				merged = append(merged, more...)
			}
		case lineOf[m.key.Value] > 0:
			return nil, mistakeAt(m.key, "the key %.80q is already on line %d", m.key.Value, lineOf[m.key.Value])
		default:
			lineOf[m.key.Value] = m.key.Line
			members = append(members, m)
		}
	}
	for _, m := range merged {
		if lineOf[m.key.Value] == 0 {
			lineOf[m.key.Value] = m.key.Line
			members = append(members, m)
		}
	}
	return members, nil
}
