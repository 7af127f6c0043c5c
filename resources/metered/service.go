// Package metered is the state behind the GREM-compatible API: the runs of its paid tools, their ledger,
// and the records that callers file. It may import resources/core and below.
package metered

import "github.com/onceplane/onceplane/resources/core"

// Definitions lists the service's resources.
func Definitions() []core.Definition {
	return []core.Definition{
		core.StateRules[Run]{Verify: verifyRun}.For(Runs), core.StateRules[Charge]{Restore: restoreCharge}.For(Charges),
		Objects, Leads, LeadEvents, Uploads, ChatMessages,
	}
}
