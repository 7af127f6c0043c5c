package daily_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/admin"
	"github.com/onceplane/onceplane/internal/testenv"
	"github.com/onceplane/onceplane/internal/testenv/environ"
)

// Each fixture is copied, as a user would. Its tests must pass, and then fail once their client changes its key.
func TestTheFixturesGiveEachTestASandbox(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ folder, program, flag, tests, passed, newKey string }{
		{"node-test", "node", "--test", "volumes.test.mjs", "pass 2", "randomUUID()"},
		{"pytest", "pytest", "--quiet", "test_volumes.py", "2 passed", "str(uuid4())"},
	} {
		t.Run(c.folder, func(t *testing.T) {
			t.Parallel()
			program, server, dir := testenv.Program(t, c.program), rig.Serve(t, "--admin-token=letmein"), t.TempDir()
			require.NoError(t, os.CopyFS(dir, os.DirFS("../../examples/"+c.folder)))
			run := func() rig.Result {
				cmd := exec.CommandContext(t.Context(), program, c.flag, c.tests)
				cmd.Dir, cmd.Env = dir, append(environ.Clean(), "ONCEPLANE_URL="+server.URL, "ONCEPLANE_ADMIN_TOKEN=letmein")
				return rig.Finish(t, cmd)
			}

			correct := run()
			assert.Zero(t, correct.Exit, correct.Stderr)
			assert.Contains(t, correct.Stdout, c.passed)

			tests := filepath.Join(dir, c.tests)
			rig.WriteFile(t, tests, edit(t, rig.ReadFile(t, tests), `"Idempotency-Key": key`, `"Idempotency-Key": `+c.newKey))
			flawed := run()
			assert.Equal(t, 1, flawed.Exit)
			assert.Contains(t, flawed.Stdout, "key-changed-on-retry")

			client := server.Admin()
			client.Token = "letmein"
			assert.Len(t, rig.Read[admin.SandboxList](client, "").Items, 1, "only the default sandbox is left")
		})
	}
}
