package infer

import (
	"regexp"
	"strings"

	"github.com/onceplane/onceplane/lab/content"
)

// This file finds the key of a batch, in which each entry has one of its own.

// keyOfBatch looks for a list in which every entry has a key. If one has none, a retry could repeat that entry.
func keyOfBatch(arguments *content.Node) key {
	for _, entries := range listsIn(arguments) {
		var batch key
		for _, entry := range entries {
			own := bestKey(entry.Children, keyNames)
			batch.name = own.name
			batch.parts = append(batch.parts, own.parts...)
		}
		if batch.found() && len(batch.parts) == len(entries) {
			return batch
		}
	}
	return key{}
}

func listsIn(arguments *content.Node) [][]*content.Node {
	if arguments.IsList() {
		return [][]*content.Node{arguments.Children}
	}
	if arguments != nil && arguments.Kind == content.Form {
		return listsInForm(arguments)
	}
	var lists [][]*content.Node
	for _, member := range arguments.Members() {
		if member.IsList() {
			lists = append(lists, member.Children)
		}
	}
	return lists
}

// entryField matches such as Entries.member.1.Id and entries[0][id].
var entryField = regexp.MustCompile(`^((.+?)[.\[]\d+)\]?[.\[](.+?)\]?$`)

// listsInForm groups the fields that number their entries. An entry has each field under its short name, with the
// original as the only child.
func listsInForm(form *content.Node) [][]*content.Node {
	var lists [][]*content.Node
	positions := map[string]int{}
	entries := map[string]*content.Node{}
	for _, field := range form.Children {
		parts := entryField.FindStringSubmatch(field.Name)
		if parts == nil {
			continue
		}
		entry := parts[1]
		list := parts[2]
		name := parts[3]
		if _, ok := positions[list]; !ok {
			positions[list] = len(lists)
			lists = append(lists, nil)
		}
		if entries[entry] == nil {
			entries[entry] = &content.Node{}
			lists[positions[list]] = append(lists[positions[list]], entries[entry])
		}
		renamed := &content.Node{Name: strings.Clone(name), Value: field.Value, Children: []*content.Node{field}}
		entries[entry].Children = append(entries[entry].Children, renamed)
	}
	return lists
}
