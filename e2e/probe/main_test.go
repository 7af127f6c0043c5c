// Package probe_test runs `onceplane probe` against servers with one flaw each, and against correct ones of many kinds.
package probe_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

type report struct {
	rig.Result    `json:"-"`
	Reason, Basis string
	Runs          []run
	Untested      []string
}

type run struct {
	Operation, Experiment, Dependency, Outcome, Message, Reason string
	Findings                                                    []finding
}

type finding struct {
	Rule, Severity, Message, Cause, Fix string
	Exchanges                           []exchange
}

type exchange struct {
	Key, Named string
	Status     int
}

// with returns the experiments that have the outcome on any operation, sorted.
func (r *report) with(outcome string) (names []string) {
	for _, run := range r.Runs {
		if run.Outcome == outcome {
			names = append(names, run.Experiment)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (r *report) findings() (all []finding) {
	for _, run := range r.Runs {
		all = append(all, run.Findings...)
	}
	return all
}

// prose is the terminal's report with its lines unwrapped.
func (r *report) prose() string { return rig.OneLine(r.Stdout) }

var allEight = []string{"disconnect", "mismatch", "other-operation", "other-user", "race", "replay", "stale-tag", "tag-race"}

// shellFunctions give a script: call PATH ARGS…; keyed PATH ARGS…, which adds a new key; and tag PATH, which prints an ETag.
const shellFunctions = `set -e
call() { path=$1; shift; curl -fsS --noproxy '*' "$ONCEPLANE_API_URL$path" -H "${LOGIN:-Authorization: Bearer token-of-ann}" "$@"; }
keyed() { call "$@" -H "Idempotency-Key: ${ONCEPLANE_RUN_DIR##*-}-$((n+=1))"; }
tag() { call "$1" -o /dev/null -w '%header{etag}'; }
`

const (
	order   = `keyed /orders --json '{"name": "book", "count": 2}';`
	invoice = `keyed /invoices --json '{"name": "book", "count": 2}';`
	edit    = `call /profile -X PUT -H "If-Match: $(tag /profile)" --json '{"name": "Ann"}';`

	bob = "--other-user=Authorization: Bearer token-of-bob"
)

func arguments(t *testing.T, upstream, script string, flags ...string) []string {
	testenv.Program(t, "curl")
	return slices.Concat([]string{"probe", "--upstream", upstream}, flags, []string{"--", "sh", "-c", shellFunctions + script})
}

func probe(t *testing.T, upstream, script string, flags ...string) *report {
	t.Helper()
	return reportOf(t, arguments(t, upstream, script, flags...)...)
}

// reportOf takes arguments that start with the subcommand.
func reportOf(t *testing.T, args ...string) *report {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.json")
	got := &report{Result: rig.Run(t, slices.Insert(slices.Clone(args), 1, "--json", path)...)}
	text, err := os.ReadFile(path)
	require.NoError(t, err, got.Stdout+got.Stderr)
	require.NoError(t, json.Unmarshal(text, got))
	return got
}
