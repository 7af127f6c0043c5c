package check_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/internal/testenv"
)

// Each library does its own retrying, with the key made outside its loop or inside it.
func TestRetryLibraries(t *testing.T) {
	t.Parallel()
	type outcomes = map[string]string
	goClient := func(_ *testing.T, key string) []string { return client("retryablehttp-" + key) }
	curl := func(t *testing.T, key string) []string {
		testenv.Program(t, "curl")
		return []string{testenv.Program(t, "sh"), "testdata/curl.sh", key}
	}
	node := func(script string) func(*testing.T, string) []string {
		return func(t *testing.T, key string) []string {
			return []string{testenv.Node(t, "testdata/node"), "testdata/node/" + script, key}
		}
	}
	// None of them retries the 409 of error_during, and some have returned before they read the body.
	for _, c := range []struct {
		library, key string
		command      func(*testing.T, string) []string
		want         outcomes
	}{
		{"curl", "outside", curl, outcomes{
			"recovered": "error_after reject throttle", "gave-up": "drop_before drop_after truncate drop_then_throttle error_during"}},
		{"curl", "outside-all-errors", curl, outcomes{"recovered": everyKeyedScenario}},
		{"curl", "inside", curl, outcomes{
			"recovered": "error_after reject throttle", "unsafe": "drop_before drop_after truncate drop_then_throttle error_during"}},
		{"retryablehttp", "outside", goClient, outcomes{
			"recovered": "drop_before drop_after error_after reject throttle drop_then_throttle", "gave-up": "truncate error_during"}},
		{"retryablehttp", "inside", goClient, outcomes{
			"recovered": "throttle", "gave-up": "truncate", "unsafe": "drop_before drop_after error_after reject drop_then_throttle error_during"}},
		{"got", "outside", node("got.js"), outcomes{
			"recovered": "drop_before drop_after truncate error_after reject throttle drop_then_throttle", "gave-up": "error_during"}},
		{"got", "inside", node("got.js"), outcomes{
			"recovered": "throttle", "unsafe": "drop_before drop_after truncate error_after reject drop_then_throttle error_during"}},
		{"ky", "outside", node("ky.js"), outcomes{
			"recovered": "drop_before drop_after error_after reject throttle drop_then_throttle", "gave-up": "truncate error_during"}},
		{"ky", "inside", node("ky.js"), outcomes{
			"recovered": "throttle", "gave-up": "truncate", "unsafe": "drop_before drop_after error_after reject drop_then_throttle error_during"}},
	} {
		t.Run(c.library+" "+c.key, func(t *testing.T) {
			t.Parallel()
			got := check(t, c.command(t, c.key), "--skip=hang,slow_operations,new_fields")
			// A proxy's page is met as the API's own error is.
			for _, pair := range [][2]string{{"error_after", "bad_gateway"}, {"reject", "unavailable"}} {
				for outcome, scenarios := range c.want {
					if strings.Contains(scenarios, pair[0]) {
						c.want[outcome] += " " + pair[1]
					}
				}
			}
			// In an outage a client may stop, but must keep its key.
			for _, pair := range [][2]string{{"reject", " outage"}, {"drop_after", " drop_then_outage"}} {
				outcome := "recovered"
				if strings.Contains(c.want["unsafe"], pair[0]) {
					outcome = "unsafe"
				}
				c.want[outcome] += pair[1]
			}
			assert.Equal(t, c.want, got.outcomes(), got.Stdout)
			assert.NotContains(t, got.Stdout, "Warning")
			if c.key != "inside" {
				assert.Zero(t, got.Exit)
				return
			}
			assert.Equal(t, 1, got.Exit)
			assert.Contains(t, got.prose(), "Cost 2 volumes where one was meant.")
			assert.Equal(t, []string{"key-changed-on-retry"}, got.Runs[1].rules())
		})
	}
}
