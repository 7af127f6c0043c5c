//go:build unix

// Package application_test checks services that Onceplane starts itself, from a config file.
package application_test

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

const shopFolder = "../../examples/shop"

// An app is a folder with a config file, and with the programs and specs that it names.
type app struct {
	t   *testing.T
	dir string
}

// The parts of a config file that most tests share.
const (
	payments = `
apis: {payments: {spec: specs/payments.yaml}}
env: {PAYMENTS_URL: "{api.payments}"}
`
	placeOrder = `
command: curl -fsS --noproxy '*' -X POST "$ONCEPLANE_SERVICE_URL/orders"
`
)

// serviceThatRuns is the part of a config file that starts a line of the shell, and waits for its port.
func serviceThatRuns(line string) string {
	return "\nservice:\n  url: http://127.0.0.1:{port}\n  run: |\n    " + line + "\n"
}

// newApp has ./service.
func newApp(t *testing.T, config string) app {
	a := newFolder(t, "e2e/application/service")
	a.write("onceplane.yaml", config)
	return a
}

// newFolder has a program of this module, and the shop's specs.
func newFolder(t *testing.T, program string) app {
	testenv.Program(t, "curl")
	a := app{t: t, dir: filepath.Dir(rig.Build(t, program))}
	require.NoError(t, os.CopyFS(a.path("specs"), os.DirFS(shopFolder+"/specs")))
	return a
}

func (a app) path(name string) string { return filepath.Join(a.dir, name) }

func (a app) write(name, text string) {
	require.NoError(a.t, os.WriteFile(a.path(name), []byte(text), 0o600))
}

func (a app) read(name string) string {
	text, err := os.ReadFile(a.path(name))
	require.NoError(a.t, err)
	return string(text)
}

// A report is the JSON report, with how the binary ended.
type report struct {
	rig.Result    `json:"-"`
	Reason        string
	ServiceOutput string `json:"service_output"`
	Runs          []run
}

type run struct {
	Operation, Fault, Outcome, Message string
	Findings                           []struct{ Rule, Severity string }
}

func (r run) errors() (rules []string) {
	for _, finding := range r.Findings {
		if finding.Severity == "error" && !slices.Contains(rules, finding.Rule) {
			rules = append(rules, finding.Rule)
		}
	}
	return rules
}

func (a app) check(flags ...string) report { return a.run("check", flags...) }

func (a app) run(method string, flags ...string) (got report) {
	a.t.Helper()
	args := []string{method, "--config", a.path("onceplane.yaml"), "--json", a.path("report.json")}
	got.Result = rig.Run(a.t, append(args, flags...)...)
	a.t.Logf("\n%s%s", got.Stdout, got.Stderr)
	require.NoError(a.t, json.Unmarshal([]byte(a.read("report.json")), &got))
	return got
}
