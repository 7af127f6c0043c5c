package outbox

import (
	"cmp"
	"slices"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db/store"
)

// A Filter picks messages. An empty field picks all.
type Filter struct {
	Type      Type
	Operation string
}

// List returns a page of the messages that the filter picks. Only the query's Limit and Cursor count.
func (f Filter) List(tx *core.Tx, q core.Query, order core.Order) (*core.Page[Message], error) {
	page, err := core.NewPage[Message](q, order)
	if err != nil {
		return nil, err
	}
	err = page.Take(tx.Store.MessageDocuments(page.Window(), f.head()))
	page.Items = slices.DeleteFunc(page.Items, func(m Message) bool {
		return cmp.Or(f.Type, m.Type) != m.Type || cmp.Or(f.Operation, m.Operation) != m.Operation
	})
	return page, err
}

// head lets the database pass over the messages whose first members cannot match, since one may be large.
func (f Filter) head() store.Pattern {
	var text string
	if f.Type != "" {
		text = `,"type":"` + string(f.Type) + `"`
	}
	if f.Operation != "" {
		text += `,"operation":"` + f.Operation + `"`
	}
	if text == "" {
		return nil
	}
	return store.Containing(text)
}
