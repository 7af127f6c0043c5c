package outbox

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/onceplane/onceplane/internal/db"
	"github.com/onceplane/onceplane/resources/core"
)

// A Filter picks messages. An empty field picks all.
type Filter struct {
	Type      Type
	Operation string
}

// List returns a page of the messages that the filter picks, oldest first. Only the query's Limit and Cursor count.
func (f Filter) List(tx *core.Tx, q core.Query) (*core.Page[Message], error) {
	page, err := core.NewPage[Message](q)
	// A message may be large, so the database passes over those whose first members cannot match.
	start := fmt.Sprintf(`{"id":"%%","type":"%s","operation":"%s"%%`, cmp.Or(f.Type, "%"), cmp.Or(f.Operation, "%"))
	if err != nil || !db.IsText(start) {
		return page, err
	}
	query := tx.Gorm().Table("outbox").Where("sandbox = ?", tx.Sandbox.ID)
	if f != (Filter{}) {
		query = query.Where("substr(document, 1, 512) LIKE ?", start)
	}
	err = page.Fill(query)
	page.Items = slices.DeleteFunc(page.Items, func(m Message) bool {
		return cmp.Or(f.Type, m.Type) != m.Type || cmp.Or(f.Operation, m.Operation) != m.Operation
	})
	return page, err
}
