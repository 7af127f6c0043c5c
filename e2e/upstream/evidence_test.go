package upstream_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

func TestWhatTheResponsesNameDecidesTheOutcome(t *testing.T) {
	for name, c := range map[string]struct {
		script, flag, outcome string
		findings              []string
		says                  string
	}{
		"no key": {script: `retry call /orders -d a=1`, outcome: "unsafe", findings: []string{"unsafe-retry error observed"}, says: `"4" and "5"`},
		"a new key": {script: `one() { call /orders -d a=1 -H "Idempotency-Key: $(fresh)"; }; retry one`,
			outcome: "unsafe", findings: []string{"key-changed-on-retry error observed"}, says: `"4" and "5"`},
		"a new key, and nothing named": {script: `one() { call /notify -d a=1 -H "Idempotency-Key: $(fresh)"; }; retry one`,
			outcome: "unsafe", findings: []string{"key-changed-on-retry error inferred"}},
		"a new name":     {script: `one() { call /orders -d name=$(fresh); }; retry one`, outcome: "unsafe", says: "2 orders where one was meant"},
		"one key":        {script: `retry call /orders -d a=1 -H "Idempotency-Key: $(fresh)"`, outcome: "recovered"},
		"an ignored key": {script: `retry call /invoices -d a=1 -H "Idempotency-Key: $(fresh)"`, outcome: "recovered", findings: []string{"server-ignored-key warning observed"}},
		"a key of its own": {script: `retry call /invoices -d meta.once=$(fresh)`, flag: "--key=body:meta.once",
			outcome: "recovered", findings: []string{"server-ignored-key warning observed"}},
		"a PUT":                 {script: `retry call /orders/7 -X PUT -d a=1`, outcome: "recovered"},
		"nothing named":         {script: `retry call /notify -d a=1`, outcome: "unproven", findings: []string{"possible-duplicate warning inferred"}},
		"nothing named, strict": {script: `retry call /notify -d a=1`, flag: "--strict", outcome: "unproven", findings: []string{"possible-duplicate warning inferred"}},
		"nothing named, and a new body": {script: `one() { call /notify -d try=$(fresh); }; retry one`,
			outcome: "unproven", findings: []string{"possible-duplicate warning inferred"}},
		"one key, and a new body": {script: `key=$(fresh); one() { call /orders -d try=$(fresh) -H "Idempotency-Key: $key"; }; retry one`,
			outcome: "recovered", findings: []string{"body-changed-on-retry warning observed"}},
		"a duplicate, deleted":   {script: `call /orders -d a=1 || { call /orders; call /orders/4 -X DELETE; call /orders -d a=1; }`, outcome: "recovered"},
		"an early retry":         {script: `retry call /orders -d a=1`, flag: "--fault=throttle", outcome: "recovered", findings: []string{"retry-after-ignored warning inferred"}},
		"an early retry, strict": {script: `retry call /orders -d a=1`, flag: "--fault=throttle --strict", outcome: "unsafe", findings: []string{"retry-after-ignored warning inferred"}},
		"a read, too early, and a new key": {script: `one() { call /orders -d a=1 -H "Idempotency-Key: $(fresh)"; }; one || { call /orders; one; }`,
			flag: "--fault=error_during", outcome: "unsafe", says: "2 orders where one was meant"},
		"no retry":              {script: `call /orders -d a=1`, outcome: "gave-up"},
		"the same twice, meant": {script: `call /orders -d a=1 || true; call /orders -d a=1`, flag: "--occurrence=1", outcome: "recovered"},
		"a swallowed error":     {script: `call /orders -d a=1 || true`, flag: "--fault=reject", outcome: "lost-write"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			flags := strings.Fields(c.flag)
			if !strings.HasPrefix(c.flag, "--fault") {
				flags = append(flags, "--fault=drop_after")
			}

			result, got := check(t, newShop(t).URL, c.script, flags...)

			require.Len(t, got.Runs, 1, result.Stdout)
			assert.Equal(t, c.outcome, got.Runs[0].Outcome, result.Stdout)
			assert.Equal(t, c.findings, rules(got.Runs[0].Findings))
			exit := map[string]int{"unsafe": 1, "lost-write": 1, "unproven": 2}[c.outcome]
			if c.flag == "--strict" {
				exit = 1
			}
			assert.Equal(t, exit, result.Exit)
			assert.Contains(t, strings.Join(strings.Fields(result.Stdout), " "), c.says)
		})
	}
}

func TestACorrectClientPassesEveryScenarioOnAServerThatIsNeverEmptied(t *testing.T) {
	t.Parallel()
	const script = `patient() { "$@" || { sleep 1; "$@"; } || { sleep 1; "$@"; }; }
invoice=$(patient call /invoices -d a=1 -H "Idempotency-Key: $(fresh)")
id=$(printf %s "$invoice" | tail -c 20 | sed 's/.*"id": //; s/}}//')
patient call /orders -d invoice=$id -H "Idempotency-Key: $(fresh)"
patient call /orders/search -d q=1
patient call /invoices/$id -X DELETE`

	result, got := check(t, newShop(t).URL, script, "--jobs=8", "--skip=hang")

	assert.Zero(t, result.Exit, result.Stdout)
	faults := map[string][]string{}
	for _, r := range got.Runs {
		assert.Equal(t, "recovered", r.Outcome, "%s under %s", r.Operation, r.Fault)
		faults[r.Operation] = append(faults[r.Operation], r.Fault)
	}
	assert.Subset(t, faults["POST /invoices"], []string{"drop_before", "drop_after", "truncate", "error_after", "throttle", "error_during"})
	assert.Contains(t, faults["DELETE /invoices/{id}"], "drop_after")
	assert.Equal(t, []string{"reject"}, faults["POST /orders/search"], "it is a read")
	assert.Contains(t, strings.Join(got.Untested, "\n"), "need control of the server itself: concurrent_edit, fail_operation")
}

func TestTheEmulatorAsAnUpstreamGetsTheVerdictThatItGivesItself(t *testing.T) {
	for example, exit := range map[string]int{"naive": 1, "correct": 0} {
		t.Run(example, func(t *testing.T) {
			t.Parallel()
			testenv.Program(t, "curl")
			command := []string{rig.Build(t, "examples/"+example)}
			faults := "--fault=drop_before,drop_after,truncate,error_after,reject,error_during"
			_, truth := rig.Check[report](t, command, faults, "--jobs=4")

			result, got := rig.Check[report](t, command, faults, "--upstream", rig.Serve(t).URL,
				"--env=ONCEPLANE_URL={api}", "--env=ONCEPLANE_PROJECT=demo", "--env=ONCEPLANE_TOKEN=pc_local",
				"--idempotent=POST */rotate", // under error_during, no read can tell a client whether that has run
				"--setup", `curl -fsS --noproxy '*' -X POST "$ONCEPLANE_UPSTREAM_URL/_onceplane/sandboxes/default/reset"`)

			assert.Equal(t, exit, result.Exit, result.Stdout)
			// Each create's outcome, and how many it made. The operations have other names here.
			creates := regexp.MustCompile(`^create|^POST .*/(volumes|instances)$`)
			summary := func(r report) (all []string) {
				for _, run := range r.Runs {
					_, cost, _ := strings.Cut(run.Message, ": ")
					count, _, _ := strings.Cut(cost, " ")
					if creates.MatchString(run.Operation) {
						all = append(all, run.Fault+" "+run.Outcome+" "+count)
					}
				}
				return all
			}
			require.NotEmpty(t, summary(truth))
			assert.Equal(t, summary(truth), summary(got), result.Stdout)
		})
	}
}

func TestAFallbackToAnotherCallIsNeitherPassedNorAccused(t *testing.T) {
	t.Parallel()
	const script = `call /orders --json '{"item": "green tea"}' || call /invoices --json '{"for": "green tea"}'`
	outcomes := func(script string, flags ...string) (all []string) {
		_, got := check(t, newShop(t).URL, script, append(flags, "--fault=drop_before,drop_after")...)
		for _, r := range got.Runs {
			all = append(all, r.Outcome)
		}
		return all
	}

	assert.Equal(t, []string{"inconclusive", "unproven"}, outcomes(script))
	assert.Equal(t, []string{"lost-write", "recovered"}, outcomes(script, "--idempotent=POST /invoices"))
	assert.Equal(t, []string{"lost-write", "recovered"}, outcomes(strings.Replace(script, `"for": "green tea"`, `"error": "failed"`, 1)))
}

func TestOverTLSACheckPrefersHTTP1OnWhichEveryFaultWorks(t *testing.T) {
	t.Parallel()
	const script = `test "$(call /orders -X POST --http2 -o /dev/null -w '%{http_version}')" = 1.1`

	_, got := check(t, newShop(t).URL, script, "--tls", "--fault=reject")

	assert.Len(t, got.Runs, 1, got.Reason)
}
