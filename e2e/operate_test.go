package e2e_test

import (
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

func TestMetricsCountByOperationAndOutcome(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--admin-token=secret")
	c, key, scraper := server.Client(), rig.NewKey(), outside(t, server)
	for _, body := range []string{aVolume, aVolume, aVolume, "{}"} {
		c.Post(volumes, body, key)
	}
	c.Get("/a-path-of-the-clients", rig.Header("Authorization"))

	scraper.Get("/_onceplane/metrics").Is(http.StatusUnauthorized)
	scraper.Token = "secret"
	lines := strings.Split(string(scraper.Get("/_onceplane/metrics").Is(http.StatusOK).Body), "\n")

	assert.Subset(t, lines, []string{
		`onceplane_requests_total{api="cloud",operation="createVolume",outcome="executed",status="202"} 1`,
		`onceplane_requests_total{api="cloud",operation="createVolume",outcome="replayed",status="202"} 2`,
		`onceplane_requests_total{api="cloud",operation="createVolume",outcome="mismatch",status="409"} 1`,
		`onceplane_requests_total{api="cloud",operation="",outcome="rejected",status="401"} 1`,
		`onceplane_request_duration_seconds_count{api="cloud",operation="createVolume"} 4`,
	})
}

func TestShellsCompleteCommandsAndFlags(t *testing.T) {
	t.Parallel()
	for typed, offered := range map[string]string{
		"onceplane vers": "version", "onceplane serve --oper": "--operation-delay", "onceplane serve --log-format j": "json",
	} {
		cmd := rig.Command(t.Context())
		cmd.Env = append(cmd.Env, "COMP_LINE="+typed) // as a shell asks
		output, err := cmd.Output()
		require.NoError(t, err)
		assert.Equal(t, offered+"\n", string(output))
	}

	setup := rig.Run(t, "completion", "-c", "bash").Stdout
	registered, err := exec.CommandContext(t.Context(), testenv.Program(t, "bash"), "-c", setup+"\ncomplete -p onceplane").CombinedOutput()
	require.NoError(t, err, "%s", registered)
	assert.Contains(t, string(registered), rig.Binary())
}
