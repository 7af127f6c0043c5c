// Package e2e_test tests the built binary from outside, as its users meet it.
package e2e_test

import (
	"os"
	"testing"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

const (
	volumes   = "/volume/volumes"
	instances = "/compute/instances"

	aVolume    = `{"name": "data", "size_gb": 10}`
	anInstance = `{"name": "web", "flavor_id": "small", "image_id": "debian-12"}`
)
