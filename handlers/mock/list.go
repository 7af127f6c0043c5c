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
	filters := x.filters()
	if x.Collection.Home != x.Collection {
		filters = append(filters, x.isInView)
	}
	if len(filters) == 0 && !x.Collection.IsCatalogue() {
		err = x.fillByIndex(p)
	} else {
		err = x.fillByScan(p, filters)
	}
	if err != nil {
		return err
	}
	if p.bytes > maxPageBytes {
		return x.refusePage(p)
	}
	x.showPage(p)
	return nil
}

// fillByIndex reads only the page.
func (x *exchange) fillByIndex(p *page) (err error) {
	for it, err := range x.scan(p.Range, p.size+1) {
		if err != nil {
			return err
		}
		p.add(it)
		if p.more {
			break
		}
	}
	p.total, err = objects.Count(x.tx, listIn(x.paths, x.Collection))
	return err
}

// fillByScan reads the whole list, since the total depends on every object.
func (x *exchange) fillByScan(p *page, filters []func(*item) bool) error {
	skipped := 0
	for it, err := range x.all(p.Descending) {
		if err != nil {
			return err
		}
		if slices.ContainsFunc(filters, func(passes func(*item) bool) bool { return !passes(it.item) }) {
			continue
		}
		p.total++
		switch {
		case p.startsBehind(it.position):
		case skipped < p.Skip:
			skipped++
		default:
			p.add(it)
		}
	}
	return nil
}

func (x *exchange) scan(r objects.Range, expected int) iter.Seq2[listed, error] {
	return func(yield func(listed, error) bool) {
		for row, err := range objects.Scan(x.tx, listIn(x.paths, x.Collection), r, expected) {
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

// all yields the whole list. The spec's examples are its oldest objects.
func (x *exchange) all(descending bool) iter.Seq2[listed, error] {
	examples := x.examples(x.Collection, x.paths)
	return func(yield func(listed, error) bool) {
		if !descending && !x.yieldExamples(slices.All(examples), len(examples), yield) {
			return
		}
		for it, err := range x.scan(objects.Range{Descending: descending}, 0) {
			isHidden := err == nil && (it.Status == objects.Removed || indexOf(examples, it.ID) >= 0)
			if !isHidden && !yield(it, err) {
				return
			}
		}
		if descending {
			x.yieldExamples(slices.Backward(examples), len(examples), yield)
		}
	}
}

// yieldExamples gives each as a write has left it, with a position under 0. It reports false if it was stopped.
func (x *exchange) yieldExamples(examples iter.Seq2[int, *item], count int, yield func(listed, error) bool) bool {
	for i, it := range examples {
		stored, err := objects.Kind.Find(x.tx, it.ID)
		if stored != nil {
			it, err = load(x.Collection, stored, false)
		}
		isRemoved := err == nil && it.Status == objects.Removed
		if !isRemoved && !yield(listed{it, int64(i - count)}, err) {
			return false
		}
	}
	return true
}

// indexOf is -1 if no item has the id.
func indexOf(items []*item, id string) int {
	return slices.IndexFunc(items, func(it *item) bool { return it.ID == id })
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
