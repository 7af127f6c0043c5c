package azure_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

// check runs `onceplane check` on a script, and returns each scenario's outcome too.
func check(t *testing.T, script ...string) (rig.Result, map[string]string) {
	type run struct{ Fault, Outcome string }
	result, report := rig.Check[struct{ Runs []run }](t, append([]string{testenv.Node(t, "sdk")}, script...), "--jobs=4")
	outcomes := map[string]string{}
	for _, run := range report.Runs {
		outcomes[run.Fault] = run.Outcome
	}
	t.Log(result.Stdout)
	return result, outcomes
}

func TestCheckPassesTheRoomsSDK(t *testing.T) {
	t.Parallel()
	result, outcomes := check(t, "sdk/create-room.js")
	assert.Equal(t, 0, result.Exit)
	assert.Equal(t, map[string]string{
		"drop_before": "recovered", "drop_after": "recovered", "error_after": "recovered", "reject": "recovered",
		"throttle": "recovered", "drop_then_throttle": "recovered",
		"bad_gateway": "recovered", "unavailable": "recovered", "hang": "recovered", "new_fields": "recovered",
		"outage": "recovered", "drop_then_outage": "recovered",
		"truncate": "gave-up", "error_during": "gave-up", // the SDK retries neither a cut body nor a 409
	}, outcomes)
}

func TestCheckShowsTheEmailSDKSendingTwoMails(t *testing.T) {
	t.Parallel()
	result, outcomes := check(t, "sdk/send-mail.js")
	assert.Equal(t, 1, result.Exit)
	for _, scenario := range []string{"drop_after", "error_after", "error_during"} {
		assert.Equal(t, "unsafe", outcomes[scenario], scenario)
	}
	assert.Contains(t, result.Stdout, "2 messages")
	assert.Contains(t, result.Stdout, "Operation-Id")
}

func TestCheckPassesTheEmailSDKWithAnOperationID(t *testing.T) {
	t.Parallel()
	result, outcomes := check(t, "sdk/send-mail.js", "--operation-id")
	assert.Equal(t, 0, result.Exit)
	assert.Equal(t, map[string]string{
		"drop_before": "recovered", "drop_after": "recovered", "error_after": "recovered", "reject": "recovered",
		"throttle": "recovered", "drop_then_throttle": "recovered", "error_during": "recovered", "truncate": "gave-up",
		"bad_gateway": "recovered", "unavailable": "recovered", "hang": "recovered", "fail_operation": "recovered", "slow_operations": "recovered",
		"outage": "recovered", "drop_then_outage": "recovered", "new_fields": "recovered",
	}, outcomes)
}

func TestTheEmailSDKConnectsOverTLSWithNoInsecureOption(t *testing.T) {
	t.Parallel()
	type run struct{ Outcome string }
	result, report := rig.Check[struct{ Runs []run }](t, []string{testenv.Node(t, "sdk"), "sdk/send-mail-https.js"}, "--tls", "--fault=drop_after")
	assert.Zero(t, result.Exit, result.Stdout)
	assert.Equal(t, []run{{"recovered"}}, report.Runs)
}
