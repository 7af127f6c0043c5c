package outbox

import (
	"cmp"

	"github.com/go-json-experiment/json"

	"github.com/onceplane/onceplane/resources/core"
)

// A Filter picks messages. An empty field picks all.
type Filter struct {
	Type      Type
	Operation string
}

// List returns a page of the messages that the filter picks, oldest first. Only the query's Limit and Cursor
// count. It reads them one by one, as there are few and each may be large.
func (f Filter) List(tx *core.Tx, q core.Query) (*core.Page[Message], error) {
	page, err := core.NewPage[Message](q)
	if err != nil {
		return nil, err
	}
	seq, _ := page.Wanted()
	for page.NextCursor == "" {
		var (
			document []byte
			m        Message
		)
		found, err := tx.Row("SELECT seq, document FROM outbox WHERE sandbox = $1 AND seq > $2 ORDER BY seq LIMIT 1",
			tx.Sandbox.ID, seq).Scan(&seq, &document)
		if !found {
			return page, err
		}
		if err := json.Unmarshal(document, &m); err != nil {
			return nil, err
		}
		if cmp.Or(f.Type, m.Type) == m.Type && cmp.Or(f.Operation, m.Operation) == m.Operation {
			page.Add(seq, m)
		}
	}
	return page, nil
}
