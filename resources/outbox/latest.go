package outbox

import "github.com/onceplane/onceplane/resources/core"

// Latest returns a page of the sandbox's messages, newest first. Only the query's Limit and Cursor count.
func Latest(tx *core.Tx, q core.Query) (*core.Page[Message], error) {
	page, err := core.NewestFirst[Message](q)
	if err != nil {
		return nil, err
	}
	return page, page.Take(tx.Store.MessageDocuments(page.Window(), nil))
}
