package lab

import (
	"cmp"
	"strings"

	"gorm.io/gorm"

	"github.com/onceplane/onceplane/internal/db"
	"github.com/onceplane/onceplane/resources/core"
)

// LatestSandboxes returns a page of the sandboxes whose name, id or project starts with the text, newest first.
func (l *Lab) LatestSandboxes(q core.Query, text string) (*core.Page[*Sandbox], error) {
	page, err := core.NewestFirst[*Sandbox](q)
	if err != nil || !db.IsText(text) {
		return page, err
	}
	return l.fill(page, func(all *gorm.DB) *gorm.DB {
		return all.Where("? IN (substr(id, 1, ?), substr(project, 1, ?), lower(substr(name, 1, ?)))", strings.ToLower(text), len(text), len(text), len(text))
	})
}

// SpellingOfKey returns the key that differs from the text only in case, if the text itself is none. It reads
// all of the sandbox's keys in that event.
func (s *Sandbox) SpellingOfKey(text string) (string, error) {
	if text == "" || !db.IsText(text) {
		return text, nil
	}
	return survey(s, func(tx *core.Tx) (key string, _ error) {
		found, err := tx.Row("SELECT key FROM idempotency_keys WHERE tenant = $1 AND key = $2", s.ID, text).Scan(&key)
		if !found && err == nil {
			_, err = tx.Row("SELECT key FROM idempotency_keys WHERE tenant = $1 AND lower(key) = lower($2) LIMIT 1", s.ID, text).Scan(&key)
		}
		return cmp.Or(key, text), err
	})
}
