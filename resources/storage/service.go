// Package storage is object storage. It may import core.
package storage

import "github.com/onceplane/onceplane/resources/core"

// Definitions lists the service's resources, for [core.New].
func Definitions() []core.Definition { return []core.Definition{Buckets, tempURLKeys} }
