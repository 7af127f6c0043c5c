package mock

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/resources/objects"
)

// This file reads a page of a collection.

// A listed item has its position in the list.
type listed struct {
	*item
	position int64
}

// list answers with one page.
func (x *exchange) list() error {
	p, err := x.askedPage()
	if err != nil {
		return err
	}
	tests := x.filters()
	if x.Collection.Home != x.Collection {
		tests = append(tests, x.isInView)
	}
	if len(tests) == 0 && !x.Collection.IsCatalogue() {
		err = x.fillByIndex(p)
	} else {
		err = x.fillByScan(p, tests)
	}
	if err == nil {
		x.showPage(p)
	}
	return err
}

// fillByIndex reads only the page.
func (x *exchange) fillByIndex(p *page) (err error) {
	for it, err := range x.scan(p.Range, p.size+1) {
		if err != nil {
			return err
		}
		if !p.add(it) {
			break
		}
	}
	p.total, err = objects.Count(x.tx, listIn(x.paths, x.Collection))
	return err
}

// fillByScan reads the whole list, since the total depends on every object.
func (x *exchange) fillByScan(p *page, tests []func(*item) bool) error {
	skipped := 0
	for it, err := range x.all(p.Descending) {
		if err != nil {
			return err
		}
		if slices.ContainsFunc(tests, func(passes func(*item) bool) bool { return !passes(it.item) }) {
			continue
		}
		switch p.total++; {
		case p.After != 0 && (it.position == p.After || it.position < p.After != p.Descending):
		case skipped < p.Skip:
			skipped++
		default:
			p.add(it)
		}
	}
	return nil
}

func (x *exchange) scan(r objects.Range, batch int) iter.Seq2[listed, error] {
	return func(yield func(listed, error) bool) {
		for row, err := range objects.Scan(x.tx, listIn(x.paths, x.Collection), r, batch) {
			var it *item
			if err == nil {
				it, err = load(x.Collection, row.Object, false)
			}
			if !yield(listed{it, row.Position}, err) {
				return
			}
		}
	}
}

// all yields the whole list. The spec's examples come first, with positions under 0, each as a write has left it.
func (x *exchange) all(descending bool) iter.Seq2[listed, error] {
	const batch = 200
	examples := x.examples(x.Collection, x.paths)
	if len(examples) == 0 {
		return x.scan(objects.Range{Descending: descending}, batch)
	}
	return func(yield func(listed, error) bool) {
		var items []listed
		for i, example := range examples {
			items = append(items, listed{example, int64(i - len(examples))})
		}
		for it, err := range x.scan(objects.Range{}, batch) {
			if err != nil {
				yield(it, err)
				return
			}
			if i := slices.IndexFunc(examples, func(example *item) bool { return example.ID == it.ID }); i >= 0 {
				items[i].item = it.item
			} else {
				items = append(items, it)
			}
		}
		if descending {
			slices.Reverse(items)
		}
		for _, it := range items {
			if it.Status != objects.Removed && !yield(it, nil) {
				return
			}
		}
	}
}

// isInView reports whether an object of the home is in the list that the request names, such as one server's actions.
func (x *exchange) isInView(it *item) bool {
	c := x.Collection
	scope := x.paths[c.Scope]
	if c.Scope == c.Home.Scope {
		return !c.Home.Tracks || strings.HasPrefix(it.Under, strings.TrimSuffix(path.Dir(scope+c.Tail), "/")+"/")
	}
	parents := x.parentIDs(c)
	for name, id := range parents {
		if schema.Text(it.members[name]) != schema.Text(id) {
			return it.Under == scope
		}
	}
	return it.Under == scope || len(parents) > 0 || c.IsCatalogue()
}

// filters has a test for each parameter, and each member of a search's body, that is named as a member of the items.
func (x *exchange) filters() (tests []func(*item) bool) {
	sent := schema.Members{}
	maps.Copy(sent, schema.AsObject(x.Body))
	for p, value := range x.Values {
		if p.In == infer.InQuery {
			sent[p.Name] = value
		}
	}
	maps.Copy(sent, schema.AsObject(sent["filter"]))
	for name, value := range sent {
		member, wanted := x.Collection.FilteredBy(name), texts(value)
		if member == nil || x.Paging.Has(name) || len(wanted) == 0 || slices.Contains(wanted, "all") && !slices.Contains(member.Schema.Words(), "all") {
			continue
		}
		tests = append(tests, func(it *item) bool {
			value := it.members[member.Name]
			if value == nil && member.Schema.Is(schema.Boolean) { // a flag that the mock left out
				value = false
			}
			return slices.ContainsFunc(texts(value), func(has string) bool { return slices.Contains(wanted, has) })
		})
	}
	return tests
}

// texts are the words by which a value can be matched: itself, its items, or an object's id and name.
func texts(value any) (all []string) {
	values := schema.AsList(value)
	if values == nil {
		values = []any{value}
	}
	for _, one := range values {
		members := schema.AsObject(one)
		for _, scalar := range []any{one, members["id"], members["slug"], members["name"]} {
			if text := schema.Text(scalar); text != "" {
				all = append(all, text)
			}
		}
	}
	return all
}
