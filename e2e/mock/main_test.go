// Package mock_test tries the mock of a spec: on small specs of its own, and on the published ones in ONCEPLANE_TEST_SPECS.
package mock_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

const shop = "testdata/shop.yaml"

// open serves the mock of a spec, and returns a client of a new sandbox's. Operations there take a minute.
func open(t *testing.T, spec string, flags ...string) (client, *rig.Sandbox) {
	t.Helper()
	sandbox := rig.Serve(t, append([]string{"--spec", spec}, flags...)...).Sandbox(`{"operation_delay_ms": 60000}`)
	return client{t, sandbox.Env["ONCEPLANE_API_URL"]}, sandbox
}

// write saves a file in a folder, and returns its path.
func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	file := filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o700))
	rig.WriteFile(t, file, text)
	return file
}
