package sandbox

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db/store"
)

// Get returns the sandbox with this id or name, or a [refusal.NotFound].
func (m *Manager) Get(id string) (*Sandbox, error) {
	row, err := m.cloud.DB.Sandbox(id)
	if errors.Is(err, refusal.ErrNoSandbox) {
		row, err = m.cloud.DB.SandboxNamed(id)
	}
	if err != nil {
		return nil, orGone(err, id)
	}
	return m.Of(row), nil
}

func orGone(err error, id string) error {
	if errors.Is(err, refusal.ErrNoSandbox) {
		return refusal.NotFound.Errorf(
			"There is no sandbox %q. It may have been deleted, or lost when a server without --db stopped.",
			refusal.Excerpt(id))
	}
	return err
}

// List returns a page of the sandboxes whose name, id or project starts with the text.
func (m *Manager) List(q core.Query, order core.Order, text string) (*core.Page[*Sandbox], error) {
	page, err := core.NewPage[*Sandbox](q, order)
	if err != nil {
		return nil, err
	}
	rows, err := m.cloud.DB.Store.Sandboxes(store.SandboxQuery{Window: page.Window(), Start: strings.ToLower(text)})
	if err != nil {
		return nil, err
	}
	for _, listed := range rows {
		row, err := m.cloud.DB.Sandbox(listed.ID)
		switch {
		case errors.Is(err, refusal.ErrNoSandbox): // deleted meanwhile
			page.Add(listed.Seq, nil) // so that the cursor is right
		case err != nil:
			return nil, err
		default:
			page.Add(listed.Seq, m.Of(row))
		}
	}
	page.Items = slices.DeleteFunc(page.Items, func(s *Sandbox) bool { return s == nil })
	return page, nil
}

// Holding returns up to so many sandboxes that have a resource or an operation with one of the ids, or a resource
// that the query finds.
func (m *Manager) Holding(ids []string, query store.ResourceQuery, most int) (all []*Sandbox, err error) {
	holders, err := m.cloud.DB.Store.SandboxesHolding(ids, query, most)
	for _, id := range holders {
		s, failure := m.Get(id)
		if failure == nil {
			all = append(all, s)
		} else if !refusal.NotFound.Matches(failure) { // deleted meanwhile
			err = cmp.Or(err, failure)
		}
	}
	return all, err
}
