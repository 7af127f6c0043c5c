package objects

import (
	"iter"
	"math"

	"github.com/go-json-experiment/json"

	"github.com/onceplane/onceplane/internal/db"
	"github.com/onceplane/onceplane/resources/core"
)

// A Range is part of a list. Its zero value is all of it, oldest first.
type Range struct {
	// After is the position that it starts behind, or 0.
	After      int64
	Skip       int
	Descending bool
}

// A Listed object is a copy. To change it, find it.
type Listed struct {
	*Object
	// Position is above 0, and higher for a newer object.
	Position int64
}

// Scan reads a list in batches, the first of the given size.
func Scan(tx *core.Tx, list string, r Range, batch int) iter.Seq2[Listed, error] {
	const largestBatch = 200
	return func(yield func(Listed, error) bool) {
		beyond, order := "seq > ?", "seq"
		if r.Descending {
			if beyond, order = "seq < ?", "seq DESC"; r.After == 0 {
				r.After = math.MaxInt64
			}
		}
		for batch = min(batch, largestBatch); ; r.Skip, batch = 0, largestBatch {
			var rows []struct {
				Seq      int64
				Document []byte
			}
			query := tx.Gorm().Table("resources").Where("sandbox = ? AND type = ? AND parent = ?", tx.Sandbox.ID, objectType, list)
			if err := db.Check(query.Where(beyond, r.After).Order(order).Offset(r.Skip).Limit(batch).Select("seq, document").Find(&rows)); err != nil {
				yield(Listed{}, err)
				return
			}
			for _, row := range rows {
				listed := Listed{&Object{}, row.Seq}
				if r.After = row.Seq; !yield(listed, json.Unmarshal(row.Document, listed.Object)) {
					return
				}
			}
			if len(rows) < batch {
				return
			}
		}
	}
}

// Count is how many objects a list has.
func Count(tx *core.Tx, list string) (count int, err error) {
	_, err = tx.Row("SELECT count(*) FROM resources WHERE sandbox = $1 AND type = $2 AND parent = $3", tx.Sandbox.ID, objectType, list).Scan(&count)
	return count, err
}

// Position is 0 for an object that is not stored.
func Position(tx *core.Tx, id string) (position int64, err error) {
	_, err = tx.Row("SELECT seq FROM resources WHERE sandbox = $1 AND id = $2", tx.Sandbox.ID, id).Scan(&position)
	return position, err
}

// Named returns the oldest object of that name in a list, or nil.
func Named(tx *core.Tx, list, name string) (*Object, error) {
	var id string
	found, err := tx.Row("SELECT id FROM resources WHERE sandbox = $1 AND type = $2 AND parent = $3 AND name = $4 ORDER BY seq LIMIT 1",
		tx.Sandbox.ID, objectType, list, []byte(name)).Scan(&id)
	if !found {
		return nil, err
	}
	return Kind.Find(tx, id)
}
