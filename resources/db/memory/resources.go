package memory

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/onceplane/onceplane/resources/db/store"
)

type resourceTable struct {
	*table[string, store.Resource]
	// The first three begin with the type and the parent, and end with the position.
	byList, byName, byStatus, byClaim *index[store.Resource]
}

func newResourceTable() resourceTable {
	tb := newTable(func(r *store.Resource) string { return r.ID }, func(r *store.Resource) int {
		return len(r.ID) + len(r.Type) + len(r.Parent) + len(r.Name) + len(r.Status) + len(r.Claim) + len(r.Operation) + len(r.Document)
	})
	return resourceTable{
		table:    tb,
		byList:   tb.index(thenSeq(compareList), nil),
		byName:   tb.index(thenSeq(compareName), nil),
		byStatus: tb.index(thenSeq(compareStatus), nil),
		byClaim: tb.index(func(a, b *store.Resource) int {
			return strings.Compare(a.Claim, b.Claim)
		}, func(r *store.Resource) bool { return r.Claim != "" }),
	}
}

func compareList(a, b *store.Resource) int {
	return cmp.Or(strings.Compare(a.Type, b.Type), strings.Compare(a.Parent, b.Parent))
}

func compareName(a, b *store.Resource) int {
	return cmp.Or(compareList(a, b), strings.Compare(a.Name, b.Name))
}

func compareStatus(a, b *store.Resource) int {
	return cmp.Or(compareList(a, b), strings.Compare(a.Status, b.Status))
}

func thenSeq(compare func(a, b *store.Resource) int) func(a, b *store.Resource) int {
	return func(a, b *store.Resource) int { return cmp.Or(compare(a, b), cmp.Compare(a.Seq, b.Seq)) }
}

func resourceSeq(r *store.Resource) int64 { return r.Seq }

func (t *tx) Resource(id string) (store.Resource, bool, error) {
	r, found := t.resources.get(t, id)
	return r, found, nil
}

func (t *tx) AddResource(r store.Resource) error {
	if t.resources.rows[r.ID] != nil {
		return t.taken("id", r.ID)
	}
	r.Seq = t.nextSeq()
	return t.putResource(&r)
}

func (t *tx) UpdateResource(r store.Resource, renamed bool) error {
	old := t.resources.rows[r.ID]
	if old == nil {
		return nil
	}
	r.Seq = old.Seq
	r.Type = old.Type
	r.Parent = old.Parent
	if !renamed {
		r.Name = old.Name
	}
	return t.putResource(&r)
}

func (t *tx) putResource(r *store.Resource) error {
	if holder, taken := t.resources.byClaim.tree.Get(r); taken && holder.ID != r.ID {
		return t.taken("claim", r.Claim)
	}
	own(&r.ID, &r.Type, &r.Parent, &r.Name, &r.Status, &r.Claim, &r.Operation)
	t.resources.put(t, r)
	return nil
}

func (t *tx) DeleteResource(id string) error {
	t.resources.delete(t, id)
	return nil
}

func (t *tx) Briefs(q store.ResourceQuery) (briefs []store.Brief, _ error) {
	t.cost++
	for r := range cut(t.listed(&q), q.Skip, q.Limit) {
		briefs = append(briefs, r.Brief)
	}
	return briefs, nil
}

func (t *tx) ResourceDocuments(q store.ResourceQuery) ([]store.Document, error) {
	return documents(t, t.listed(&q), q.Window, func(r *store.Resource) store.Document {
		return store.Document{Seq: r.Seq, JSON: head(r.Document, q.Head)}
	}), nil
}

// head returns the first so many characters, or all for 0.
func head(text []byte, characters int) []byte {
	if characters == 0 || len(text) <= characters {
		return text
	}
	end := 0
	for ; characters > 0 && end < len(text); characters-- {
		_, size := utf8.DecodeRune(text[end:])
		end += size
	}
	return text[:end:end]
}

func (t *tx) CountResources(q store.ResourceQuery) (int, error) {
	t.cost++
	q.Window = store.Window{Limit: q.Limit}
	rows, _ := t.matching(&q)
	return count(cut(rows, 0, q.Limit)), nil
}

func (t *tx) CountByParent(q store.ResourceQuery, parents int) ([]store.ParentCount, error) {
	t.cost++
	q.Window = store.Window{}
	counts := map[string]int{}
	rows, _ := t.matching(&q)
	for r := range rows {
		counts[r.Parent]++
	}
	var all []store.ParentCount
	for _, parent := range slices.Sorted(maps.Keys(counts))[:min(parents, len(counts))] {
		all = append(all, store.ParentCount{Parent: parent, Count: counts[parent]})
	}
	return all, nil
}

func (t *tx) ResourceBytes() (size int64, _ error) {
	t.cost++
	for _, r := range t.resources.rows {
		size += int64(len(r.Document))
	}
	return size, nil
}

func (t *tx) LastClaimant(low, high string) (store.Brief, error) {
	t.cost++
	if r := first(t.resources.byClaim.from(&store.Resource{Claim: high}, true, func(r *store.Resource) bool { return r.Claim >= low })); r != nil {
		return r.Brief, nil
	}
	return store.Brief{}, nil
}
