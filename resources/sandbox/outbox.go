package sandbox

import (
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/outbox"
)

// Outbox returns a page of the messages that the sandbox has sent and that the filter picks.
func (s *Sandbox) Outbox(q core.Query, filter outbox.Filter) (*core.Page[outbox.Message], error) {
	if err := s.manager.checkOperation(filter.Operation); err != nil {
		return nil, err
	}
	return readValue(s, func(tx *core.Tx) (*core.Page[outbox.Message], error) { return filter.List(tx, q) })
}

// LatestMessages is [outbox.Latest].
func (s *Sandbox) LatestMessages(q core.Query) (*core.Page[outbox.Message], error) {
	return readValue(s, func(tx *core.Tx) (*core.Page[outbox.Message], error) { return outbox.Latest(tx, q) })
}
