package ros_test

import (
	"net/http"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

func TestThrottlingGivesItsWaitWhereTheSDKsLook(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	injected, limited := openOn(t, server, ""), openOn(t, server, `{"rate_limit": {"per_second": 0.01, "burst": 1}}`)
	injected.Arm("ListStacks", "reject", `"status": 429`, `"retry_after": 3`)
	limited.call("ListStacks", nil).ok()

	for a, atLeast := range map[*account]int{injected: 3, limited: 30} {
		got := a.call("ListStacks", nil)

		got.refused(http.StatusTooManyRequests, "Throttling")
		seconds, err := strconv.Atoi(got.header.Get("Retry-After"))
		require.NoError(t, err)
		assert.GreaterOrEqual(t, seconds, atLeast)
		assert.Equal(t, strconv.Itoa(seconds)+"000", got.header.Get("X-Acs-Retry-After"))
		assert.Equal(t, "TimeLeft:"+strconv.Itoa(seconds)+"000", got.header.Get("X-Ratelimit-User"))
	}
}

func TestCheckPassesTheSDKsOwnRetryAfterThrottling(t *testing.T) {
	t.Parallel()
	result, report := rig.Check[struct{ Runs []checkRun }](t, []string{testenv.Node(t, "sdk"), "sdk/sdk-retry.js"},
		"--strict", "--operation=CreateStack", "--fault=throttle")

	require.Zero(t, result.Exit, result.Stdout+result.Stderr)
	assert.Equal(t, []checkRun{{Operation: "CreateStack", Fault: "throttle", Outcome: "recovered", Findings: []struct{ Rule string }{}}}, report.Runs)
}
