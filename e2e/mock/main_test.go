// Package mock_test tries the mock of a spec: on small specs of its own, and on the published ones in ONCEPLANE_TEST_SPECS.
package mock_test

import (
	"os"
	"testing"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }
