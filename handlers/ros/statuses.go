package ros

import (
	"slices"
	"strings"

	"github.com/onceplane/onceplane/handlers/ros/rpc"
	"github.com/onceplane/onceplane/internal/suggest"
)

// stackStatuses are all that ROS has. No stack here reaches those of a check, a review or an import, but a
// client may well ask for them.
var stackStatuses = append(inEachState("CREATE UPDATE DELETE ROLLBACK CREATE_ROLLBACK CHECK "+
	"IMPORT_CREATE IMPORT_CREATE_ROLLBACK IMPORT_UPDATE IMPORT_UPDATE_ROLLBACK"), "REVIEW_IN_PROGRESS")

// eventStatuses add those that only a resource has.
var eventStatuses = slices.Concat(stackStatuses, inEachState("IMPORT"), []string{"INIT_COMPLETE"})

func inEachState(phases string) (statuses []string) {
	for phase := range strings.FieldsSeq(phases) {
		statuses = append(statuses, phase+"_IN_PROGRESS", phase+"_COMPLETE", phase+"_FAILED")
	}
	return statuses
}

// statusFilter reads Status.N. A misspelt one is refused, as it would match nothing and look like an empty list.
func statusFilter(in *rpc.Reader, known []string) (wanted []string) {
	for _, status := range in.List("Status", 50) {
		if slices.Contains(known, status) {
			wanted = append(wanted, status)
		} else if status != "" {
			in.Refuse(rpc.InvalidParameter.Errorf("In Status.N, %s", suggest.Unknown("status", status, known)))
		}
	}
	return wanted
}
