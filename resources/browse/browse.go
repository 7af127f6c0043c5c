// Package browse shows people what a sandbox holds: its lists, one resource with its links, a search and the
// topology. The console and the admin API call it. It only reads, and may import resources/sandbox and below.
package browse

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/mocked"
	"github.com/onceplane/onceplane/resources/sandbox"
)

// A Browser reads one sandbox. Whatever it returns of a mock's objects is masked.
type Browser struct {
	sandbox *sandbox.Sandbox
	mocks   mocked.Mocks
}

// In returns the browser of a sandbox.
func In(s *sandbox.Sandbox) Browser { return Browser{s, s.Manager.Mocks()} }

// A reader is a browser within one transaction.
type reader struct {
	Browser
	tx *core.Tx
}

func read[T any](b Browser, query func(reader) (T, error)) (T, error) {
	return sandbox.Read(b.sandbox, func(tx *core.Tx) (T, error) { return query(reader{b, tx}) })
}

// A Brief is what it takes to name a resource and link to it.
type Brief struct{ Sandbox, Type, ID, Name, Status string }

func (r reader) brief(row store.Brief) Brief {
	return Brief{r.sandbox.ID, row.Type, row.ID, row.Name, row.Status}
}

const longestID = 4 << 10

func mayBeID(text string) bool { return text != "" && len(text) <= longestID && store.IsText(text) }

func quoted(text string) string {
	inJSON, _ := jsontext.AppendQuote(nil, text) // it mends what is not UTF-8
	return string(inJSON)
}
