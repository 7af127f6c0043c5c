package sandbox

import (
	"strings"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db/store"
)

// Latest returns a page of the sandboxes whose name, id or project starts with the text, newest first.
func (m *Manager) Latest(q core.Query, text string) (*core.Page[*Sandbox], error) {
	page, err := core.NewestFirst[*Sandbox](q)
	if err != nil {
		return nil, err
	}
	return m.fill(page, strings.ToLower(text))
}

// SpellingOfKey returns the key that differs from the text only in case, if the text itself is none. It reads
// all of the sandbox's keys in that event.
func (s *Sandbox) SpellingOfKey(text string) (string, error) {
	if text == "" {
		return text, nil
	}
	return survey(s, func(tx *core.Tx) (string, error) {
		for _, anyCase := range []bool{false, true} {
			found, err := tx.Store.ListKeys(store.KeyQuery{Window: store.Window{Limit: 1}, Key: text, AnyCase: anyCase})
			if err != nil {
				return "", err
			}
			if len(found) > 0 {
				return found[0].Key, nil
			}
		}
		return text, nil
	})
}
