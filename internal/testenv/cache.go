package testenv

import (
	"flag"
	"os"
)

// NeverCache keeps `go test` from caching the result of this package's tests. Call it from a test that starts
// another process, or from TestMain once the tests have run. Go's cache sees only the files that the test
// process itself reads. It would go on reporting a pass after a change to what a child builds or reads.
func NeverCache() {
	// The go command caches a result only if it finds this log of what the test read.
	_ = os.Remove(flag.Lookup("test.testlogfile").Value.String()) // it is absent if caching is off already
}
