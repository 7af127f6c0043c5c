//go:build unix

// Package sdks_test runs published clients, unmodified, against servers on loopback and against the mocks of their specs.
// It needs Node, and the programs of examples/opentofu on PATH. docs/figures.md has the results.
//
// The servers honour a key where the client sends one, and each reported duplicate is compared with what the server
// made. Without a spec, an injected error has the proxy's body and not the vendor's, and some clients decide by the body.
// For example, hcloud-go retries a 429 that has Hetzner's code rate_limit_exceeded.
//
// # The cause of each result, in the client's source
//
//   - OpenTofu: EC2's CreateVpc takes no token, and the AWS SDK inside the provider retries any call that lost its
//     connection. CreateVolume keeps its token. moto ignores that token, which check reports as a warning.
//   - aws-sdk-go-v2 fills in the token before its retry loop. A cut body is a DeserializationError, which aws/retry does
//     not retry. It reads X-Amz-Retry-After, and not Retry-After.
//   - stripe-go retries every error but Stripe's own: Error.canRetry allows only a lock timeout. So it gives up on a 500
//     with an error object in its body, and retries a gateway's HTML page.
//   - hcloud-go: retryPolicy retries a gateway's 502 or 504 for any method. It does not retry a closed connection.
//   - godo: NewFromToken turns on go-retryablehttp, which retries lost connections and 5xx for any method. Its pauses
//     outlast the outage, which those of openai do not.
//   - stripe (npm): _shouldRetry leaves out 429, and is asked before the body is read.
//   - openai (npm) retries lost connections and 5xx for any method. It sends a key only if idempotencyHeader is set, and
//     nothing sets it.
//   - square (npm): requestWithRetries looks only at the status, so it does not retry a closed connection.
//   - dockerode never retries.
package sdks_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

type finding struct{ Rule, Evidence, Message string }

type run struct {
	Operation, Fault, Outcome string
	ExitCode                  int `json:"exit_code"`
	Findings                  []finding
}

func (r run) rules() []string {
	var rules []string
	for _, f := range r.Findings {
		rules = append(rules, f.Rule)
	}
	return rules
}

// A report is the JSON report of a check, with what it printed.
type report struct {
	Clean run
	Runs  []run

	exit   int
	output string
}

// bareEnv keeps the developer's proxies, profiles and credentials from a client.
func bareEnv(t *testing.T) []string {
	return []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}
}

func check(t *testing.T, upstream string, command []string, flags ...string) report {
	t.Helper()
	return checkWith(t, command, append([]string{"--upstream", upstream, "--upstream-timeout=10m"}, flags...)...)
}

// checkWith runs a check that must get as far as its report. It allows more time than [rig.Check], for OpenTofu on a busy machine.
func checkWith(t *testing.T, command []string, flags ...string) report {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Minute)
	defer cancel()
	path := filepath.Join(t.TempDir(), "report.json")
	args := []string{"check", "--json", path, "--timeout=10m"}
	cmd := rig.Command(ctx, slices.Concat(args, flags, []string{"--"}, command)...)
	cmd.Env = append(bareEnv(t), "GOGC=400")                              // OpenTofu then takes a third less CPU time
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // so that it stops its command

	output, _ := cmd.CombinedOutput() // the exit code says it

	t.Logf("\n%s", output)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	got := report{exit: cmd.ProcessState.ExitCode(), output: string(output)}
	require.NoError(t, json.Unmarshal(text, &got))
	return got
}

// outcomes lists the scenarios of one operation that ended in each outcome, in order.
func (r report) outcomes(operation string) map[string]string {
	all := map[string]string{}
	for _, run := range r.Runs {
		if run.Operation == operation {
			all[run.Outcome] = strings.TrimSpace(all[run.Outcome] + " " + run.Fault)
		}
	}
	return all
}
