package browse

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
func (b Browser) Detail(id string) (Detail, error) {
	return read(b, func(r reader) (d Detail, err error) {
		if !mayBeID(id) {
			return d, nil
		}
		id, err := r.storedID(id)
		if err != nil {
			return d, err
		}
		if d.Operations, err = r.operationsOn(id); err != nil {
			return d, err
		}
		d.Inspected, err = r.tx.Inspect(id)
		if d.Inspected == nil || err != nil {
			return d, err
		}
		if d.Type == objects.Kind.Type {
			err = r.completeObject(&d)
			return d, err
		}
		d.Noun = d.Type
		d.Listed = d.Type
		d.Undrawn = !slices.Contains(topologyTypes, d.Type)
		if d.ReferredBy, err = r.referrers(id); err != nil {
			return d, err
		}
		d.RefersTo, err = r.targets(&d)
		return d, err
	})
}

func (r reader) operationsOn(id string) ([]api.Operation, error) {
	var all []api.Operation
	for _, listed := range []bool{true, false} { // the index keeps the cloud API's apart from the others
		documents, err := r.tx.Store.OperationDocuments(store.OperationQuery{
			Window: store.Window{Descending: true, Limit: mostOperations}, Listed: listed, Now: r.tx.Now,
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
func (r reader) referrers(id string) (links []Link, err error) {
	sources, err := r.tx.Store.Referrers(store.RefQuery{Target: id, Among: MaxLinks})
	if err != nil {
		return nil, err
	}
	for _, source := range sources {
		links = append(links, Link{r.brief(source.Brief), source.Field})
	}
	slices.SortStableFunc(links, func(a, b Link) int { return cmp.Compare(a.Type, b.Type) })
	for _, resourceType := range r.tx.Types() {
		children, err := r.tx.Store.Briefs(store.ListOf(resourceType, id).In(store.Window{Limit: MaxLinks}))
		if err != nil {
			return nil, err
		}
		for _, child := range children {
			if len(links) < MaxLinks && !linksTo(links, child.ID) {
				links = append(links, Link{Brief: r.brief(child)})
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
func (r reader) targets(d *Detail) (links []Link, err error) {
	fieldByID := idsIn(d.Document)
	for _, ref := range d.Refs {
		fieldByID[ref.ID] = ref.Field
	}
	fieldByID[d.Parent] = ""
	stored, err := r.tx.Store.Briefs(store.ResourceQuery{IDs: slices.Collect(maps.Keys(fieldByID))})
	slices.SortStableFunc(stored, func(a, b store.Brief) int { return cmp.Compare(a.Type, b.Type) })
	for _, target := range stored {
		isRef := slices.ContainsFunc(d.Refs, func(ref core.Ref) bool { return ref.ID == target.ID })
		if isRef || target.ID != d.ID && !linksTo(d.ReferredBy, target.ID) {
			links = append(links, Link{r.brief(target), fieldByID[target.ID]})
		}
	}
	for _, ref := range d.Refs {
		if !linksTo(links, ref.ID) { // it is built in, and so has no row
			builtin := store.Brief{Type: ref.Type, ID: ref.ID, Status: core.Active}
			links = append(links, Link{r.brief(builtin), ref.Field})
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
		kind, length := in.StackIndex(in.StackDepth())
		switch {
		case token.Kind() != '"':
		case kind == '{' && length%2 == 1:
			field = token.String()
		case strings.HasSuffix(strings.TrimSuffix(field, "s"), "_id") && mayBeID(token.String()):
			ids[token.String()] = field
		}
	}
	return ids
}
