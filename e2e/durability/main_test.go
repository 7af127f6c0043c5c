//go:build linux

// Package durability_test breaks what the built binary stands on: its process, its disk, its database and
// its input.
package durability_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
	"github.com/onceplane/onceplane/resources/api"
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

// names lists the names of a client's volumes, of which there are at most 1,000.
func names(c *rig.Client) (all []string) {
	c.T.Helper()
	for _, volume := range rig.Read[api.VolumeList](c, volumes+"?limit=1000").Items {
		all = append(all, volume.Name)
	}
	return all
}

// create makes a volume under a key of the same name.
func create(c *rig.Client, name string) (*rig.Answer, error) {
	return c.Try(http.MethodPost, volumes, aVolume(name), rig.Key(name))
}

func mustCreate(c *rig.Client, name string) *rig.Answer {
	c.T.Helper()
	return c.Post(volumes, aVolume(name), rig.Key(name))
}
