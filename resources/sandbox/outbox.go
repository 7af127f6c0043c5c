package sandbox

import (
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/outbox"
)

// Outbox returns a page of the messages that the sandbox has sent and that the filter picks.
func (s *Sandbox) Outbox(q core.Query, order core.Order, filter outbox.Filter) (*core.Page[outbox.Message], error) {
	if err := s.Manager.checkOperation(filter.Operation); err != nil {
		return nil, err
	}
	return Read(s, func(tx *core.Tx) (*core.Page[outbox.Message], error) { return filter.List(tx, q, order) })
}
