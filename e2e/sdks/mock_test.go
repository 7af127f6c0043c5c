//go:build unix

package sdks_test

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

// A job is what an SDK does against the mock of its vendor's published spec.
type job struct {
	sdk, spec string
	// prints is its output. With the delay of [TestJobsAgainstTheMock], work is still under way when a create answers.
	prints string
	// list must be read twice or page by page, and poll more than once for one object.
	list, poll string
	// create starts work that the job waits for. If that fails, the job must print failure.
	create, failure string
	// violations are where the SDK strays from the spec.
	violations []string

	// A check hits the operation under the scenario, and must give the outcome and say the words.
	operation, scenario, outcome, says string
}

var jobs = []job{
	{sdk: "hcloud-go", spec: "hetzner.json", list: "list_servers", poll: "get_multiple_actions",
		prints: `network private 10.7.0.0/16
			created web-1 initializing running
			created web-2 initializing running
			listed web-1 running web
			listed web-2 running web
			gone true`,
		violations: []string{
			`unknown-parameter on get_multiple_actions: There is no parameter "page"; use one of id.`,
			`unknown-parameter on get_multiple_actions: There is no parameter "sort"; use one of id.`,
		},
		create: "create_server", failure: "An injected fault made this operation fail.",
		operation: "create_network", scenario: "bad_gateway", outcome: "unsafe", says: "Cost 2 networks where one was meant."},
	{sdk: "godo", spec: "digitalocean.tar.gz", list: "droplets_list", poll: "actions_get",
		prints: `created web-1 new
			created web-2 new
			listed web-1 active ams3 debian-12-x64 [web]
			listed web-2 active ams3 debian-12-x64 [web]
			gone true`,
		create: "droplets_create", failure: "unknown status: [errored]",
		operation: "droplets_create", scenario: "drop_after", outcome: "unsafe", says: "2 droplets where one was meant"},
	{sdk: "openai", spec: "openai.yaml", list: "listVectorStores", poll: "getVectorStoreFile",
		prints: `uploaded hours.txt 18 processed
			indexed completed true true
			listed archive
			listed handbook
			gone true`,
		create: "createVectorStoreFile", failure: "indexed failed",
		operation: "createFile", scenario: "drop_after", outcome: "unsafe", says: "Cost 2 files where one was meant."},
	{sdk: "square", spec: "square.json", list: "ListPayments",
		prints: `paid 100n EUR undefined
			replayed true
			refunded 40n true
			listed 100n
			listed 250n`,
		operation: "CreatePayment", scenario: "error_after", outcome: "recovered", says: "PASS"},
	{sdk: "stripe", spec: "stripe.yaml", list: "GetCustomers",
		prints: `updated Ada ada@shop.test gold
			listed Ada
			listed Ben
			listed Cy
			deleted true
			left Ada Cy`,
		operation: "PostCustomers", scenario: "drop_after", outcome: "unproven", says: "--key header:Idempotency-Key"},
	{sdk: "dockerode", spec: "docker.yaml", list: "ContainerList",
		prints: `inspected true web alpine:3 [ 'sleep', '9' ] front
			listed true [ 'web' ] alpine:3 front
			gone 404 0`,
		violations: []string{ // it repeats the body in the query
			`unknown-parameter on ContainerCreate: There is no parameter "Cmd"; use one of name, platform.`,
			`unknown-parameter on ContainerCreate: There is no parameter "Image"; use one of name, platform.`,
			`unknown-parameter on ContainerCreate: There is no parameter "Labels"; use one of name, platform.`,
		},
		operation: "ContainerCreate", scenario: "drop_after", outcome: "gave-up", says: "PASS"},
}

func eachJob(t *testing.T, test func(t *testing.T, j job, spec string, command []string)) {
	t.Parallel()
	for _, j := range jobs {
		t.Run(j.sdk, func(t *testing.T) {
			t.Parallel()
			testenv.Slow(t)
			spec := "--spec=" + testenv.Spec(t, j.spec)
			if slices.ContainsFunc(goSDKs, func(s sdk) bool { return s.name == j.sdk }) {
				test(t, j, spec, []string{buildGoClients(t), j.sdk + "-job"})
			} else {
				test(t, j, spec, []string{testenv.Node(t, "node"), filepath.Join("node", j.sdk+"-job.js")})
			}
		})
	}
}

// runJob returns the command's output, with each run of white space as one space.
func runJob(t *testing.T, sandbox *rig.Sandbox, command []string) (string, error) {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Env = append(bareEnv(t), "ONCEPLANE_API_URL="+sandbox.Env["ONCEPLANE_API_URL"])
	output, err := cmd.CombinedOutput()
	require.NoError(t, ctx.Err(), "a waiter never ended: %s", output)
	return rig.OneLine(string(output)), err
}

func TestJobsAgainstTheMock(t *testing.T) {
	eachJob(t, func(t *testing.T, j job, spec string, command []string) {
		server := rig.Serve(t, spec, "--operation-delay=1s")
		sandbox := server.Sandbox("")

		output, err := runJob(t, sandbox, command)

		require.NoError(t, err, output)
		assert.Equal(t, rig.OneLine(j.prints), output)
		assert.ElementsMatch(t, j.violations, sandbox.Violations())
		assert.Empty(t, sandbox.Errors())
		pages, polls, mostPolls := 0, map[string]int{}, 0
		for _, e := range sandbox.Journal() {
			switch e.Operation {
			case j.list:
				pages++
			case j.poll:
				polls[e.Path+e.Query]++
				mostPolls = max(mostPolls, polls[e.Path+e.Query])
			}
		}
		assert.GreaterOrEqual(t, pages, 2)
		if j.create == "" {
			return
		}
		assert.Greater(t, mostPolls, 1)

		failing := server.Sandbox(`{"operation_delay_ms": 0}`)
		failing.Arm(j.create, "fail_operation")
		output, _ = runJob(t, failing, command) // one SDK returns the failure, and the others throw it
		assert.Contains(t, output, j.failure)
	})
}

func TestCheckOfJobsAgainstTheMock(t *testing.T) {
	eachJob(t, func(t *testing.T, j job, spec string, command []string) {
		got := checkWith(t, command, spec, "--operation="+j.operation, "--fault="+j.scenario, "--occurrence=1")

		assert.Equal(t, j.scenario, got.outcomes(j.operation)[j.outcome])
		assert.Contains(t, rig.OneLine(got.output), j.says)
		assert.Subset(t, []string{"key-repeated"}, got.Clean.rules(), "a job may replay on purpose")
		assert.NotContains(t, rig.OneLine(got.output), "never had two items")
		assert.Equal(t, map[string]int{"unsafe": 1, "unproven": 2}[j.outcome], got.exit)
	})
}

// Stripe honours Idempotency-Key, and its spec does not declare it.
func TestStripesSDKPassesOnceItsKeyIsDeclared(t *testing.T) {
	t.Parallel()
	command := []string{testenv.Node(t, "node"), filepath.Join("node", "stripe.js")}
	flags := []string{"--spec=" + testenv.Spec(t, "stripe.yaml"), "--operation=PostCustomers", "--fault=drop_after"}

	got := checkWith(t, command, flags...)
	assert.Equal(t, map[string]string{"unproven": "drop_after"}, got.outcomes("PostCustomers"))
	assert.Contains(t, rig.OneLine(got.output), "--key header:Idempotency-Key")
	assert.Equal(t, 2, got.exit)

	got = checkWith(t, command, append(flags, "--key=header:Idempotency-Key")...)
	assert.Equal(t, map[string]string{"recovered": "drop_after"}, got.outcomes("PostCustomers"))
	assert.Equal(t, 0, got.exit)
}
