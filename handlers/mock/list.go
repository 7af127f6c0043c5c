package mock

import (
	"iter"
	"slices"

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
	c := x.Collection
	if len(filters) == 0 && !c.IsView() && !c.IsCatalogue() && x.isOneList(c) {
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
	for it, err := range x.decoded(objects.Scan(x.tx, listIn(x.paths, x.Collection), p.Range, p.size+1)) {
		if err != nil {
			return err
		}
		if err := p.add(x.call.Request.Context(), it); err != nil {
			return err
		}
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
	for it, err := range x.matching(p.Descending, filters) {
		if err != nil {
			return err
		}
		p.total++
		switch {
		case p.startsBehind(it.position):
		case skipped < p.Skip:
			skipped++
		default:
			if err := p.add(x.call.Request.Context(), it); err != nil {
				return err
			}
		}
	}
	return nil
}

// matching yields the objects of the request's list that pass the filters.
func (x *exchange) matching(descending bool, filters []func(*item) bool) iter.Seq2[listed, error] {
	if x.Collection.IsView() {
		filters = append(filters, x.isInView)
	}
	return func(yield func(listed, error) bool) {
		for it, err := range x.all(descending) {
			fails := func(passes func(*item) bool) bool { return !passes(it.item) }
			if (err != nil || !slices.ContainsFunc(filters, fails)) && !yield(it, err) {
				return
			}
		}
	}
}

// stored yields all that is stored for the request's list.
func (x *exchange) stored(descending bool) iter.Seq2[objects.Listed, error] {
	gathered, err := x.gathered(x.Collection, x.paths)
	switch {
	case err != nil:
		return func(yield func(objects.Listed, error) bool) { yield(objects.Listed{}, err) }
	case gathered != nil:
		return objects.ScanEntries(x.tx, gathered, descending)
	}
	return objects.Scan(x.tx, listIn(x.paths, x.Collection), objects.Range{Descending: descending}, 0)
}

func (x *exchange) decoded(rows iter.Seq2[objects.Listed, error]) iter.Seq2[listed, error] {
	return func(yield func(listed, error) bool) {
		for row, err := range rows {
			var it *item
			if err == nil {
				it, err = decodeItem(x.Collection, row.Object, false)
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
		for it, err := range x.decoded(x.stored(descending)) {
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
			it, err = decodeItem(x.Collection, stored, false)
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
