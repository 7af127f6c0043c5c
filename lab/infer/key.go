package infer

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/lab/content"
	"github.com/onceplane/onceplane/lab/journal"
)

// A key is a request's idempotency key. That of a batch has a part for each entry. The zero value is none.
type key struct {
	name  string
	parts []*content.Node
}

// keyOf returns none for nil, and for an empty value.
func keyOf(n *content.Node) key {
	if n.Text() == "" {
		return key{}
	}
	return key{name: n.Name, parts: []*content.Node{n}}
}

func (k key) found() bool { return len(k.parts) > 0 }

func (k key) value() string {
	values := make([]string, len(k.parts))
	for i, part := range k.parts {
		values[i] = part.Value
	}
	return strings.Join(values, ",")
}

// keyNames are the well-known ones, as [naming.Plain] writes them. An earlier one is preferred.
var keyNames = []string{
	"idempotencykey", "xidempotencykey", "paypalrequestid", "repeatabilityrequestid",
	"clienttoken", "xamznclienttoken", "clientrequesttoken", "idempotencytoken",
	"messagededuplicationid", "callerreference", "clientmsgid",
}

// IsKeyName reports whether a name is a well-known one of an idempotency key.
func IsKeyName(name string) bool { return slices.Contains(keyNames, naming.Plain(name)) }

// findKey looks where the spec or the hints say, and else for a well-known name.
func (a *API) findKey(q *Request) key {
	if q.declared != nil {
		// A spec that has one endpoint for many operations says nothing of their arguments.
		if q.isSubOperation() && q.declared.Key == (Place{}) && q.declared.Operation.Proxied && a.guessesKeys {
			return keyInArguments(q.Call.Arguments)
		}
		return q.declared.Key.find(q)
	}
	for _, place := range a.keys {
		found := place.find(q)
		if found.found() {
			return found
		}
	}
	if !a.guessesKeys {
		return key{}
	}
	return q.wellKnownKey()
}

// noteUndeclaredKey is for a write whose spec declares no key. The API may honour one all the same.
func (a *API) noteUndeclaredKey(q *Request) {
	found := q.wellKnownKey()
	if !a.guessesKeys || len(found.parts) != 1 {
		return
	}
	place := Place{In: InBody, Name: found.name}
	switch {
	case q.parsed.Header[found.name] != nil:
		place.In = InHeader
	case q.parsed.Query.Child(found.name) != nil:
		place.In = InQuery
	}
	q.Key = journal.Clip(found.value())
	q.UndeclaredKey = place.String()
}

func (q *Request) wellKnownKey() key {
	var headers []*content.Node
	for _, name := range slices.Sorted(maps.Keys(q.parsed.Header)) {
		headers = append(headers, headerValue(q.parsed.Header, name))
	}
	found := bestKey(slices.Concat(headers, q.Parameters), keyNames)
	if !found.found() && q.Call.KeyName != "" {
		found = bestKey(q.Parameters, []string{q.Call.KeyName})
	}
	if !found.found() {
		found = keyOfBatch(q.Call.Arguments)
	}
	return found
}

func keyInArguments(arguments *content.Node) key {
	found := bestKey(arguments.Members(), keyNames)
	if found.found() {
		return found
	}
	return keyOfBatch(arguments)
}

// bestKey returns the first of the candidates that has the earliest of the names.
func bestKey(candidates []*content.Node, names []string) key {
	var best key
	for _, candidate := range candidates {
		rank := slices.Index(names, naming.Plain(candidate.Name))
		if rank >= 0 && candidate.Text() != "" {
			best = keyOf(candidate)
			names = names[:rank]
		}
	}
	return best
}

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
		entry, list, name := parts[1], parts[2], parts[3]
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
