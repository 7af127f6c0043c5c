package core_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/core"
)

func (w *world) page(q core.Query) (ids []string, next string) {
	page := read(w, func(tx *core.Tx) (*core.Page[shelf], error) { return w.shelves.List(tx, q) })
	for _, item := range page.Items {
		ids = append(ids, item.ID)
	}
	return ids, page.NextCursor
}

// shelved returns a world and the ids of its shelves, in the order of its list.
func shelved(t testing.TB) (*world, []string) {
	w, all := newWorld(t, nil), []string{"top", "bottom", "d", "c", "b", "a"}
	for _, id := range all[2:] {
		must(w, w.addShelf(named(id)))
	}
	must(w, w.tagShelf("top"))
	must(w, w.tagShelf("d"))
	return w, all
}

func TestPagesOfAnySizeListBuiltInsFirstAndEachItemOnce(t *testing.T) {
	w, all := shelved(t)
	for limit := 1; limit <= len(all)+1; limit++ {
		var pages [][]string
		for q := (core.Query{Limit: limit}); len(pages) == 0 || q.Cursor != "" && len(pages) <= len(all); {
			var ids []string
			ids, q.Cursor = w.page(q)
			pages = append(pages, ids)
		}
		assert.Equal(t, slices.Collect(slices.Chunk(all, limit)), pages)
	}
}

func TestCursorOutlivesTheItemsAroundIt(t *testing.T) {
	w, _ := shelved(t)
	_, cursor := w.page(core.Query{Limit: 4})
	for _, id := range []string{"d", "c", "b"} {
		must(w, w.deleteShelf(id))
	}
	ids, _ := w.page(core.Query{Cursor: cursor})
	assert.Equal(t, []string{"a"}, ids)

	// With the table emptied, a new row must not take a position that the cursor has passed.
	must(w, w.deleteShelf("a"))
	must(w, w.addShelf(named("new")))
	ids, cursor = w.page(core.Query{Cursor: cursor})
	assert.Equal(t, []string{"new"}, ids)
	assert.Empty(t, cursor)
}

func TestFiltersApplyToBuiltInsAndRowsAlike(t *testing.T) {
	w, all := shelved(t)
	for q, want := range map[core.Query][]string{
		{Name: "top", Limit: 1}: {"top"}, {Name: "c", Limit: 1}: {"c"}, {Name: "%"}: nil, {Name: "\x00\xff"}: nil,
		{Status: core.Active}: all, {Status: core.Errored}: nil, {Status: "\xff"}: nil,
	} {
		ids, cursor := w.page(q)
		assert.Equal(t, want, ids, "%+v", q)
		assert.Empty(t, cursor)
	}
}

func TestTheFilterByNameFollowsEachRename(t *testing.T) {
	w, _ := shelved(t)
	for _, names := range [][]string{{"x"}, {"x"}, {"y", "x"}, {"y", "y"}} {
		must(w, func(tx *core.Tx) (s *shelf, err error) {
			for _, name := range names {
				s, err = w.shelves.Patch(tx, "c", []byte(`{"name": "`+name+`"}`))
			}
			return s, err
		})
		ids, _ := w.page(core.Query{Name: names[len(names)-1]})
		assert.Equal(t, []string{"c"}, ids, names)
	}
}

// FuzzCursor needs no database: any cursor is refused, or leads to the rest of the list and then ends.
func FuzzCursor(f *testing.F) {
	for _, seed := range []string{"", "cgAAAAAAAAAC", "cv__________", "cn__________", "coAAAAAAAAAA", "cgAAAAAAAAAC=", "2", "\xff"} {
		f.Add(seed, uint8(1))
	}
	positions := []int64{-2, -1, 1, 2, 300, 1 << 40}
	f.Fuzz(func(t *testing.T, cursor string, limit uint8) {
		seen := []int64{}
		for pages := 0; pages == 0 || cursor != ""; pages++ {
			require.LessOrEqual(t, pages, len(positions))
			page, err := core.NewPage[int64](core.Query{Cursor: cursor, Limit: int(limit)}, core.OldestFirst)
			if err != nil {
				var refused *refusal.Error
				require.ErrorAs(t, err, &refused)
				require.Equal(t, refusal.BadRequest, refused.Code)
				require.Zero(t, pages, "a cursor that the server gave was refused")
				return
			}
			require.Contains(t, []int{0, 12}, len(strings.NewReplacer("\r", "", "\n", "").Replace(cursor)))
			for _, position := range positions {
				if !page.Add(position, position) {
					break
				}
			}
			seen, cursor = append(seen, page.Items...), page.NextCursor
		}
		require.Equal(t, positions[len(positions)-len(seen):], seen)
	})
}
