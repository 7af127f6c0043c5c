// Package ros_test tests the Alibaba ROS API of the built binary: with a client of its own, which shares no
// code with the server's verification, and with Alibaba's SDKs.
package ros_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

const (
	region = "cn-hangzhou"
	empty  = `{"ROSTemplateFormatVersion": "2015-09-01"}`
	// described is as empty, but an update from one to the other is a change.
	described = `{"ROSTemplateFormatVersion": "2015-09-01", "Description": "A site"}`

	networks       = "/network/networks"
	subnets        = "/network/subnets"
	securityGroups = "/network/security-groups"
	volumes        = "/volume/volumes"
	instances      = "/compute/instances"

	// stepwise is the settings of a sandbox in which a stack takes a step each second, as its clock is moved.
	stepwise = `{"frozen": true, "operation_delay_ms": 1000}`
)

// web is a template with every type of resource, after replacing each old text with its new one.
func web(t testing.TB, oldNew ...string) string {
	t.Helper()
	text := rig.ReadFile(t, "testdata/web.yaml")
	for i := 0; i < len(oldNew); i += 2 {
		require.Contains(t, text, oldNew[i])
	}
	return strings.NewReplacer(oldNew...).Replace(text)
}

// resources is a template of these resources, each a line of YAML.
func resources(lines ...string) string {
	return "ROSTemplateFormatVersion: '2015-09-01'\nResources:\n  " + strings.Join(lines, "\n  ")
}
