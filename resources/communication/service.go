// Package communication is the state behind the Azure-compatible API: mails and rooms. It may import
// resources/core and below.
package communication

import "github.com/onceplane/onceplane/resources/core"

// Definitions lists the service's resources.
func Definitions() []core.Definition { return []core.Definition{sends, Rooms} }
