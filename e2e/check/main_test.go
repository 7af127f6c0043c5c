// Package check_test runs `onceplane check` on clients of every kind.
package check_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

// TestMain lets the test binary stand in for a client: see [client].
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "client" {
		if err := clients()[os.Args[2]](); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	os.Exit(rig.Main(m))
}

// client is the command that runs one of [clients].
func client(name string) []string { return []string{os.Args[0], "client", name} }

type finding struct {
	Rule, Severity, Operation, Message, Fix string
	Requests                                []int
	Ignored                                 bool
}

type run struct {
	Operation, Fault, Outcome, Message string
	Occurrence                         int
	ExitCode                           int `json:"exit_code"`
	Findings                           []finding
}

// checked is what a check printed, and its JSON report.
type checked struct {
	rig.Result `json:"-"`

	Verdict  string `json:"result"`
	Reason   string
	Clean    run
	Runs     []run
	Untested []string
}

// check runs a check that must get as far as its report.
func check(t testing.TB, command []string, flags ...string) checked {
	t.Helper()
	result, c := rig.Check[checked](t, command, rig.WithDefaults(flags, "--jobs=8")...)
	c.Result = result
	require.Empty(t, c.Stderr)
	require.Equal(t, map[string]int{"pass": 0, "fail": 1, "inconclusive": 2}[c.Verdict], c.Exit, c.Stdout)
	return c
}

// outcomes lists the scenarios that ended in each outcome, in order.
func (c checked) outcomes() map[string]string {
	all := map[string]string{}
	for _, r := range c.Runs {
		all[r.Outcome] = strings.TrimSpace(all[r.Outcome] + " " + r.Fault)
	}
	return all
}

// prose is the output without its wrapping.
func (c checked) prose() string { return rig.OneLine(c.Stdout) }

func (r run) rules() []string {
	var rules []string
	for _, f := range r.Findings {
		rules = append(rules, f.Rule)
	}
	return rules
}
