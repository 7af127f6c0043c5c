// Package testenv finds the programs that some tests need besides Go, and says which tests run and are cached.
// It is imported only by tests.
package testenv

import (
	"flag"
	"os"
	"os/exec"
	"testing"
)

// Missing skips the test for the reason given, or fails it if ONCEPLANE_TEST_STRICT is set, as it is in CI.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("ONCEPLANE_TEST_STRICT") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// Slow puts a test in the slow tier, for tests that take more than a few seconds. Such a test runs only if
// ONCEPLANE_TEST_LONG is set, as it is in CI, or if the -run flag selects it.
func Slow(t testing.TB) {
	t.Helper()
	if os.Getenv("ONCEPLANE_TEST_LONG") == "" && flag.Lookup("test.run").Value.String() == "" {
		t.Skip("it is slow; select it with -run, or set ONCEPLANE_TEST_LONG=1")
	}
}

// Program returns the path of the first of the names that is on PATH. If none is, the test is [Missing] it.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	NeverCache()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, names[0]+" is not on PATH")
	return ""
}
