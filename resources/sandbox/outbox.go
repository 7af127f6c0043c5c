package sandbox

import (
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/outbox"
)

// Outbox returns a page of the messages that the sandbox has sent and that the filter picks.
func (s *Sandbox) Outbox(q core.Query, filter outbox.Filter) (page *core.Page[outbox.Message], err error) {
	if err := s.manager.checkOperation(filter.Operation); err != nil {
		return nil, err
	}
	err = s.read(func(tx *core.Tx) error {
		page, err = filter.List(tx, q)
		return err
	})
	return page, err
}

// LatestMessages is [outbox.Latest].
func (s *Sandbox) LatestMessages(q core.Query) (*core.Page[outbox.Message], error) {
	return readValue(s, func(tx *core.Tx) (*core.Page[outbox.Message], error) { return outbox.Latest(tx, q) })
}
