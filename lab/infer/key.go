package infer

import (
	"maps"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/xslices"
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
	return strings.Join(xslices.Map(k.parts, func(part *content.Node) string { return part.Value }), ",")
}

// keyNames are the well-known ones, as [naming.Fold] writes them. An earlier one is preferred.
var keyNames = []string{
	"idempotencykey", "xidempotencykey", "paypalrequestid", "repeatabilityrequestid",
	"clienttoken", "xamznclienttoken", "clientrequesttoken", "idempotencytoken",
	"messagededuplicationid", "callerreference", "clientmsgid",
}

// IsKeyName reports whether a name is a well-known one of an idempotency key.
func IsKeyName(name string) bool { return slices.Contains(keyNames, naming.Fold(name)) }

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
		rank := slices.Index(names, naming.Fold(candidate.Name))
		if rank >= 0 && candidate.Text() != "" {
			best = keyOf(candidate)
			names = names[:rank]
		}
	}
	return best
}
