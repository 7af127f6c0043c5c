package ros

import (
	"slices"
	"strings"

	"github.com/onceplane/onceplane/handlers/ros/rpc"
	"github.com/onceplane/onceplane/lab/contract"
	"github.com/onceplane/onceplane/lab/journal"
)

// passedOver are the parameters that no action reads, and that are no mistake: those that sign or frame any
// call, and those of ROS that change nothing here.
var passedOver = strings.Fields(`Action Version AccessKeyId Timestamp SecurityToken ClientToken
	Signature SignatureMethod SignatureNonce SignatureType SignatureVersion
	DisableRollback DryRunOptions Parallelism RamRoleName ShowNestedStack TemplateScratchRegionId TemplateVersion`)

// noteUnknown notes the parameters that the action has not asked the reader for.
func (a *action) noteUnknown(e *journal.Entry, in *rpc.Reader) {
	known, others := in.Asked()
	for _, name := range others {
		if !slices.Contains(passedOver, name) && !slices.Contains(a.unsupported, name) {
			contract.NoParameter(e, name, append(slices.Clip(known), "ClientToken"))
		}
	}
}
