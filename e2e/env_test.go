package e2e_test

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func TestEnvPrintsWhatAClientNeeds(t *testing.T) {
	t.Parallel()
	const token = `$(false);"#`
	server := rig.Serve(t, "--api-token="+token)

	shell := rig.Run(t, "env", "--url", server.URL+"/").Stdout
	echoed, err := exec.CommandContext(t.Context(), "sh", "-c", shell+`printf %s "$ONCEPLANE_PROJECT $ONCEPLANE_TOKEN $COMMUNICATION_CONNECTION_STRING"`).Output()
	require.NoError(t, err)
	assert.Contains(t, string(echoed), "demo "+token+" endpoint="+server.URL+"/;accesskey=")

	dotenv := rig.Run(t, "env", "--url", server.URL, "--format=dotenv").Stdout
	assert.Contains(t, dotenv, "\nONCEPLANE_SANDBOX=default\nONCEPLANE_TOKEN='"+token+"'\n")

	var env map[string]string
	require.NoError(t, json.Unmarshal([]byte(rig.Run(t, "env", "--url", server.URL, "--new", "--format=json").Stdout), &env))
	assert.Len(t, env, 8)
	assert.NotEqual(t, "default", env["ONCEPLANE_SANDBOX"])
	rig.NewClient(t, env["ONCEPLANE_URL"], env["ONCEPLANE_PROJECT"], env["ONCEPLANE_TOKEN"]).Get(volumes).Is(http.StatusOK)
}

func TestEnvSaysWhyItHasNothingToPrint(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--admin-token=letmein")
	assert.Zero(t, rig.Run(t, "env", "--url", server.URL, "--admin-token=letmein").Exit)
	locked := rig.Run(t, "env", "--url", server.URL)
	server.Stop(os.Interrupt)
	gone := rig.Run(t, "env", "--url", server.URL)

	for want, result := range map[string]rig.Result{"--admin-token": locked, "no server answers": gone} {
		assert.Equal(t, 1, result.Exit)
		assert.Empty(t, result.Stdout)
		assert.Contains(t, result.Stderr, want)
	}
}
