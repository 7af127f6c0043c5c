package memory

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/resources/db/store"
)

type refKey struct{ target, source, field string }

func keyOfRef(r *store.Ref) refKey { return refKey{r.Target, r.Source, r.Field} }

type refTable struct {
	*table[refKey, store.Ref]
	byTarget *index[store.Ref]
}

func newRefTable() refTable {
	tb := newTable(keyOfRef, func(r *store.Ref) int { return len(r.Target) + len(r.Source) + len(r.Field) })
	return refTable{tb, tb.index(func(a, b *store.Ref) int {
		return cmp.Or(strings.Compare(a.Target, b.Target), strings.Compare(a.Source, b.Source), strings.Compare(a.Field, b.Field))
	}, nil)}
}

// to yields the references to a target: all of them, or else those of one source.
func (tb refTable) to(target, source string) iter.Seq[*store.Ref] {
	return tb.byTarget.from(&store.Ref{Target: target, Source: source}, false, func(r *store.Ref) bool {
		return r.Target == target && cmp.Or(source, r.Source) == r.Source
	})
}

func (t *tx) AddRef(ref store.Ref) error {
	if t.refs.rows[keyOfRef(&ref)] != nil {
		return t.taken("reference to", ref.Target)
	}
	own(&ref.Target, &ref.Source, &ref.Field)
	t.refs.put(t, &ref)
	return nil
}

func (t *tx) DeleteRef(ref store.Ref) error {
	t.refs.delete(t, keyOfRef(&ref))
	return nil
}

func (t *tx) CountRefs(target, field string) (int, error) {
	t.cost++
	return count(only(t.refs.to(target, ""), func(r *store.Ref) bool { return r.Field == field })), nil
}

func (t *tx) Referrers(q store.RefQuery) (referrers []store.Referrer, _ error) {
	t.cost++
	fitting := only(t.refs.to(q.Target, ""), func(r *store.Ref) bool {
		return (q.NotField == "" || r.Field != q.NotField) && (!q.Strong || !r.Weak)
	})
	for ref := range cut(fitting, 0, q.Among) {
		if source := t.resources.rows[ref.Source]; source != nil && cmp.Or(q.Type, source.Type) == source.Type {
			referrers = append(referrers, store.Referrer{Brief: source.Brief, Field: ref.Field})
		}
	}
	slices.SortStableFunc(referrers, func(a, b store.Referrer) int { return cmp.Compare(a.Seq, b.Seq) })
	return referrers, nil
}

func (t *tx) FirstReferrer(target, resourceType, notField string) (string, error) {
	if first(cut(t.refs.to(target, ""), store.ManyRefs, 1)) == nil {
		referrers, err := t.Referrers(store.RefQuery{Target: target, Type: resourceType, NotField: notField})
		if len(referrers) == 0 {
			return "", err
		}
		return referrers[0].ID, nil
	}
	t.cost++
	for r := range t.listed(new(store.ListOf(resourceType, ""))) {
		if first(only(t.refs.to(target, r.ID), func(ref *store.Ref) bool { return ref.Field != notField })) != nil {
			return r.ID, nil
		}
	}
	return "", nil
}

func (t *tx) FirstReferrerThrough(target, field string) (string, error) {
	t.cost++
	var oldest store.Brief
	for inner := range t.refs.to(target, "") {
		for outer := range t.refs.to(inner.Source, "") {
			if r := t.resources.rows[outer.Source]; outer.Field == field && r != nil && (oldest.ID == "" || r.Seq < oldest.Seq) {
				oldest = r.Brief
			}
		}
	}
	return oldest.ID, nil
}
