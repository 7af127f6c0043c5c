package lab

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/db"
	"github.com/onceplane/onceplane/resources/core"
)

// LatestSandboxes returns a page of the sandboxes whose name, id or project starts with the text, newest first.
func (l *Lab) LatestSandboxes(q core.Query, text string) (*core.Page[*Sandbox], error) {
	page, err := core.NewestFirst[*Sandbox](q)
	if err != nil || !db.IsText(text) {
		return page, err
	}
	var rows []struct {
		Seq int64
		ID  string
	}
	err = l.cloud.DB.Survey(func(tx *db.Tx) error {
		query := tx.Gorm().Table("sandboxes").Where("? IN (substr(id, 1, ?), substr(project, 1, ?), lower(substr(name, 1, ?)))",
			strings.ToLower(text), len(text), len(text), len(text))
		return db.Check(page.Rest(query).Select("seq, id").Find(&rows))
	})
	if err != nil {
		return nil, err
	}
	for _, listed := range rows {
		row, err := l.cloud.DB.Sandbox(listed.ID)
		switch {
		case errors.Is(err, db.ErrNoSandbox): // deleted meanwhile; it still fills its place, so that the cursor is right
			page.Add(listed.Seq, nil)
		case err != nil:
			return nil, err
		default:
			page.Add(listed.Seq, l.Of(row))
		}
	}
	page.Items = slices.DeleteFunc(page.Items, func(s *Sandbox) bool { return s == nil })
	return page, nil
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
