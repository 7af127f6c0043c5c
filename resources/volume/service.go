// Package volume is block storage. It may import core, and knows an instance only as a reference.
package volume

import (
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

// Definitions lists the service's resources, for [core.New].
func Definitions() []core.Definition {
	return []core.Definition{core.StateRules[api.Volume]{Verify: verifyAttachment}.For(Volumes), Snapshots}
}
