package sandbox

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/objects"
)

const (
	// MaxLinks is how many resources a [Detail] lists in each direction.
	MaxLinks = 200
	// mostOperations is how many of a resource's operations it lists, from among the sandbox's latestOperations.
	mostOperations   = 20
	latestOperations = 10_000
)

// A Brief is what it takes to name a resource and link to it.
type Brief struct{ Sandbox, Type, ID, Name, Status string }

func briefIn(tx *db.Tx, row store.Brief) Brief {
	return Brief{tx.Sandbox.ID, row.Type, row.ID, row.Name, row.Status}
}

// A Link is a resource at the other end of a reference.
type Link struct {
	Brief
	// Field holds the reference. It is empty between a resource and the one under which it is listed.
	Field string
}

// A Detail is all that a sandbox knows of one id.
type Detail struct {
	// Inspected is nil if there is no such resource. One that has been deleted still has its Operations.
	*core.Inspected
	// Noun is its type or, for one of the mock's objects, what the spec calls it.
	Noun string
	// Listed is the Type of the [Tally] that counts it.
	Listed string
	// Undrawn says that a [Topology] never has it.
	Undrawn              bool
	RefersTo, ReferredBy []Link
	// Operations are newest first.
	Operations []api.Operation
}

// Detail looks up a resource of any type.
func (s *Sandbox) Detail(id string) (Detail, error) {
	return readValue(s, func(tx *core.Tx) (d Detail, err error) {
		if !mayBeID(id) {
			return d, nil
		}
		id, err := storedID(tx, id)
		if err != nil {
			return d, err
		}
		if d.Operations, err = operationsOn(tx, id); err != nil {
			return d, err
		}
		d.Inspected, err = tx.Inspect(id)
		if d.Inspected == nil || err != nil {
			return d, err
		}
		if d.Type == objects.Kind.Type {
			err = s.manager.completeObject(tx, &d)
			return d, err
		}
		d.Noun = d.Type
		d.Listed = d.Type
		d.Undrawn = !slices.Contains(topologyTypes, d.Type)
		if d.ReferredBy, err = referrers(tx, id); err != nil {
			return d, err
		}
		d.RefersTo, err = d.targets(tx)
		return d, err
	})
}

func quoted(text string) string {
	inJSON, _ := jsontext.AppendQuote(nil, text) // it mends what is not UTF-8
	return string(inJSON)
}

func operationsOn(tx *core.Tx, id string) ([]api.Operation, error) {
	var all []api.Operation
	for _, listed := range []bool{true, false} { // the index keeps the cloud API's apart from the others
		documents, err := tx.Store.OperationDocuments(store.OperationQuery{
			Window: store.Window{Descending: true, Limit: mostOperations}, Listed: listed, Now: tx.Now,
			DocumentLike: store.Containing(`"resource_id":` + quoted(id)), Among: latestOperations,
		})
		for _, document := range documents {
			var op api.Operation
			err = cmp.Or(err, json.Unmarshal(document.JSON, &op))
			if op.ResourceID == id { // the text may be in its arguments
				all = append(all, op)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// referrers returns what has a reference to the resource, and what is listed under it.
func referrers(tx *core.Tx, id string) (links []Link, err error) {
	sources, err := tx.Store.Referrers(store.RefQuery{Target: id, Among: MaxLinks})
	if err != nil {
		return nil, err
	}
	for _, source := range sources {
		links = append(links, Link{briefIn(tx.Tx, source.Brief), source.Field})
	}
	slices.SortStableFunc(links, func(a, b Link) int { return cmp.Compare(a.Type, b.Type) })
	for _, resourceType := range tx.Types() {
		children, err := tx.Store.Briefs(store.ListOf(resourceType, id).In(store.Window{Limit: MaxLinks}))
		if err != nil {
			return nil, err
		}
		for _, child := range children {
			if len(links) < MaxLinks && !linksTo(links, child.ID) {
				links = append(links, Link{Brief: briefIn(tx.Tx, child)})
			}
		}
	}
	return links, nil
}

func linksTo(links []Link, id string) bool {
	return slices.ContainsFunc(links, func(link Link) bool { return link.ID == id })
}

// targets returns what the resource has a reference to, what it is listed under, and what else its fields name,
// such as the snapshot that a volume came from. A field that only repeats what refers to it is left out.
func (d *Detail) targets(tx *core.Tx) (links []Link, err error) {
	named := idsIn(d.Document)
	for _, ref := range d.Refs {
		named[ref.ID] = ref.Field
	}
	named[d.Parent] = ""
	stored, err := tx.Store.Briefs(store.ResourceQuery{IDs: slices.Collect(maps.Keys(named))})
	slices.SortStableFunc(stored, func(a, b store.Brief) int { return cmp.Compare(a.Type, b.Type) })
	for _, target := range stored {
		isRef := slices.ContainsFunc(d.Refs, func(ref core.Ref) bool { return ref.ID == target.ID })
		if isRef || target.ID != d.ID && !linksTo(d.ReferredBy, target.ID) {
			links = append(links, Link{briefIn(tx.Tx, target), named[target.ID]})
		}
	}
	for _, ref := range d.Refs {
		if !linksTo(links, ref.ID) { // it is built in, and so has no row
			links = append(links, Link{Brief{Sandbox: tx.Sandbox.ID, Type: ref.Type, ID: ref.ID, Status: core.Active}, ref.Field})
		}
	}
	return links[:min(len(links), MaxLinks)], err
}

// idsIn returns the texts in a document's fields that are named like an id or a list of ids, each with its field's name.
func idsIn(document []byte) map[string]string {
	ids := map[string]string{}
	field := ""
	for in := jsontext.NewDecoder(bytes.NewReader(document)); len(ids) < MaxLinks; {
		token, err := in.ReadToken()
		if err != nil {
			break
		}
		switch kind, length := in.StackIndex(in.StackDepth()); {
		case token.Kind() != '"':
		case kind == '{' && length%2 == 1:
			field = token.String()
		case strings.HasSuffix(strings.TrimSuffix(field, "s"), "_id") && mayBeID(token.String()):
			ids[token.String()] = field
		}
	}
	return ids
}
