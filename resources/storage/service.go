// Package storage is object storage. It may import core.
package storage

import (
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

// Definitions lists the service's resources, for [core.New].
func Definitions() []core.Definition {
	return []core.Definition{
		Buckets, core.StateRules[api.TempURLKey]{Secret: func(k *api.TempURLKey) *string { return &k.Key }}.For(tempURLKeys),
	}
}
