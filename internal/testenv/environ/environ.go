// Package environ is the environment for a server that a test, the torture run or the benchmark starts.
package environ

import (
	"os"
	"slices"
	"strings"
)

// Clean is this process's environment without the ONCEPLANE_ variables, which a server would take for flags.
func Clean() []string {
	return slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "ONCEPLANE_") })
}
