package orchestration

import "strings"

// A phase is what a stack or one of its resources is doing, or did last. With a state it makes a status.
type phase string

const (
	creating        phase = "CREATE"
	updating        phase = "UPDATE"
	deleting        phase = "DELETE"
	undoingCreation phase = "CREATE_ROLLBACK"
	undoingUpdate   phase = "ROLLBACK"
)

type state string

const (
	inProgress state = "_IN_PROGRESS"
	complete   state = "_COMPLETE"
	failed     state = "_FAILED"
)

func (p phase) status(s state) string { return string(p) + string(s) }

func (s state) is(status string) bool { return strings.HasSuffix(status, string(s)) }

// liveStatuses are all that a stack can have but DELETE_COMPLETE.
func liveStatuses() []string {
	statuses := []string{deleting.status(inProgress), deleting.status(failed)}
	for _, p := range []phase{creating, updating, undoingCreation, undoingUpdate} {
		statuses = append(statuses, p.status(inProgress), p.status(complete), p.status(failed))
	}
	return statuses
}
