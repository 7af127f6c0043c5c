//go:build unix

// Package durability_test breaks what the built binary stands on: its process, its disk, its database and
// its input.
package durability_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

const volumes = "/volume/volumes"

func aVolume(name string) string { return fmt.Sprintf(`{"name": %q, "size_gb": 1}`, name) }

func inFile(t *testing.T) string { return "--db=" + filepath.Join(t.TempDir(), "onceplane.db") }

// onBoth runs a test with the --db flag of a new file, and of a new PostgreSQL schema.
func onBoth(t *testing.T, test func(t *testing.T, database string)) {
	t.Parallel()
	t.Run("file", func(t *testing.T) { t.Parallel(); test(t, inFile(t)) })
	t.Run("postgres", func(t *testing.T) { t.Parallel(); test(t, "--db="+testenv.Postgres(t)) })
}
