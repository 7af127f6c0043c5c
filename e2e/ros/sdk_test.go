package ros_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

func TestAlibabasSDKsRunTheirWholeFlowAndAreRefusedWithAWrongSecret(t *testing.T) {
	t.Parallel()
	for _, flow := range [][2]string{
		{"ros20190910.js", "ACS3-HMAC-SHA256"}, {"ros20190910.js", "v2"}, {"pop-core.js", "GET"}, {"pop-core.js", "POST"},
	} {
		t.Run(flow[0]+" "+flow[1], func(t *testing.T) {
			t.Parallel()
			node, a := testenv.Node(t, "sdk"), open(t, "")
			cmd := exec.CommandContext(t.Context(), node, filepath.Join("sdk", flow[0]), flow[1])
			cmd.Env = []string{"HOME=" + t.TempDir()} // so that no proxy or profile of the developer's applies
			for name, value := range a.Env {
				cmd.Env = append(cmd.Env, name+"="+value)
			}

			output, err := cmd.CombinedOutput()

			require.NoError(t, err, "%s", output)
			assert.Equal(t, 2, a.call("ListStacks", params{"Status.1": "DELETE_COMPLETE"}).ok().TotalCount)
			assert.Zero(t, a.inCloud())
			assert.NotContains(t, strings.Join(a.Violations(), "\n"), "unknown-")
		})
	}
}

type checkRun struct {
	Operation, Fault, Outcome string
	Findings                  []struct{ Rule string }
}

// check runs `onceplane check` on pop-core in a retry loop that keeps what is named.
func check(t *testing.T, keeps string, flags ...string) (rig.Result, []checkRun) {
	t.Helper()
	result, report := rig.Check[struct{ Runs []checkRun }](t, []string{testenv.Node(t, "sdk"), "sdk/retry.js", keeps}, flags...)
	return result, report.Runs
}

func TestCheckPassesAClientThatKeepsItsClientToken(t *testing.T) {
	t.Parallel()
	result, runs := check(t, "token", "--strict", "--jobs=4", "--skip=slow_operations") // the script does not wait for its stack

	require.Zero(t, result.Exit, result.Stdout+result.Stderr)
	scenarios := map[string]int{}
	for _, run := range runs {
		scenarios[run.Operation]++
		assert.Equal(t, "recovered", run.Outcome, "%+v", run)
		if run.Fault == "unavailable" { // a warning, since ROS's SDKs do not read a 503's Retry-After
			assert.LessOrEqual(t, len(run.Findings), 1, "%+v", run)
		} else {
			assert.Empty(t, run.Findings, "%+v", run)
		}
	}
	assert.Equal(t, map[string]int{"CreateStack": 13, "DeleteStack": 11, "*": 1}, scenarios)
}

func TestCheckShowsANewClientTokenMakingTwoStacks(t *testing.T) {
	t.Parallel()
	result, runs := check(t, "nothing", "--operation=CreateStack", "--fault=drop_after")

	assert.Equal(t, 1, result.Exit)
	require.Len(t, runs, 1)
	assert.Equal(t, "unsafe", runs[0].Outcome)
	assert.Contains(t, result.Stdout, "key-changed-on-retry")
	assert.Contains(t, result.Stdout, "2 stacks")
}

func TestCheckShowsAReusedNonce(t *testing.T) {
	t.Parallel()
	result, _ := check(t, "nonce", "--operation=CreateStack", "--fault=drop_after")

	assert.Equal(t, 1, result.Exit)
	assert.Contains(t, result.Stdout, "signature-replayed")
}
