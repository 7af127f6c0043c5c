// Package compute is instances and what they are made from. It may import core, volume and network.
package compute

import (
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

// Definitions lists the service's resources, for [core.New].
func Definitions() []core.Definition {
	return []core.Definition{
		Flavors, Images, KeyPairs, core.StateRules[api.Instance]{Restore: checkPrimaryInterface}.For(Instances), Snapshots,
	}
}
