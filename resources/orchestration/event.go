package orchestration

import (
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

// stackType is the resource type in a stack's events about itself.
const stackType = "ALIYUN::ROS::Stack"

// An Event says that a stack, or its resource of this Name, has entered this Status.
type Event struct {
	api.Resource
	StackID    string `json:"stack_id"`
	Type       string `json:"type"`
	PhysicalID string `json:"physical_id"`
	Reason     string `json:"reason"`
}

var events = &core.Kind[Event]{Type: "stack_event", Incidental: true, Parent: func(e *Event) string { return e.StackID }}

// Events searches the stack's events.
func (s *Stack) Events(tx *core.Tx, search core.Search) ([]Event, int, error) {
	search.Parent = s.ID
	return events.Search(tx, search)
}

func (s *Stack) addEvent(tx *core.Tx, e Event) error {
	e.StackID = s.ID
	_, err := events.Add(tx, &e)
	return err
}
