//go:build unix

// Package config_test runs check and probe from a config file.
package config_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

// upstream does the work of every write, whatever its key. Under /quiet it does not say what it made, and
// under /chat it says so in a place that --id must name.
func upstream(t *testing.T) string {
	var made atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch {
		case r.Method != http.MethodPost:
			w.WriteHeader(http.StatusNotFound)
		case strings.HasPrefix(r.URL.Path, "/quiet"):
			fmt.Fprint(w, `{"ok": true}`)
		case r.URL.Path == "/chat":
			fmt.Fprintf(w, `{"ok": true, "message": {"ts": "1700000000.%06d"}}`, made.Add(1))
		default:
			w.WriteHeader(http.StatusCreated)
			fmt.Fprintf(w, `{"id": "made_%d"}`, made.Add(1))
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// shellFunctions give a client: post PATH ARGS…, and again COMMAND…, which retries once.
const shellFunctions = `set -e
post() { path=$1; shift; curl -fsS --noproxy '*' "${BASE:-$ONCEPLANE_API_URL}$path" --json '{"to": "ann"}' "$@"; }
again() { "$@" || "$@"; }
`

// A project is a folder with onceplane.yaml and client.sh.
type project struct {
	t   *testing.T
	dir string
}

// newProject has one API, on an upstream of its own. The settings follow that API's upstream.
func newProject(t *testing.T, client, settings string) project {
	testenv.Program(t, "curl")
	p := project{t, filepath.Join(t.TempDir(), "my app")}
	require.NoError(t, os.Mkdir(p.dir, 0o755))
	p.setClient(client)
	p.write("onceplane.yaml", "command: sh client.sh\napis:\n  mail:\n    upstream: "+upstream(t)+"\n"+settings+"\n")
	return p
}

func (p project) setClient(client string) { p.write("client.sh", shellFunctions+client) }

func (p project) write(name, text string) {
	rig.WriteFile(p.t, filepath.Join(p.dir, name), text)
}

func (p project) read(name string) string {
	return rig.ReadFile(p.t, filepath.Join(p.dir, name))
}

func (p project) add(settings string) {
	p.write("onceplane.yaml", p.read("onceplane.yaml")+settings+"\n")
}

// shell runs a line in the project's folder, as a user who has onceplane on the PATH.
func (p project) shell(line string) result {
	p.t.Helper()
	cmd := exec.CommandContext(p.t.Context(), "sh", "-c", `onceplane() { "$0" "$@"; }; `+line, rig.Binary())
	cmd.Env = rig.Command(p.t.Context()).Env
	cmd.Dir = p.dir
	var output bytes.Buffer
	cmd.Stdout = &output
	cmd.Stderr = &output
	_ = cmd.Run() // the exit code says it
	return result{output.String(), cmd.ProcessState.ExitCode()}
}

// exits runs a line, and requires its exit code.
func (p project) exits(code int, line string) result {
	p.t.Helper()
	got := p.shell(line)
	require.Equal(p.t, code, got.exit, "%s\n%s", line, got.output)
	return got
}

type result struct {
	output string
	exit   int
}

// prose is the output with its lines unwrapped.
func (r result) prose() string { return strings.Join(strings.Fields(r.output), " ") }

// entries are the lines that the report offers for the config file.
func (r result) entries() string {
	return strings.Join(regexp.MustCompile(`(?m)^(accept:|  - \{.*)$`).FindAllString(r.output, -1), "\n")
}

// repeatLine is the first, with its continuations.
func (r result) repeatLine() string {
	return strings.TrimPrefix(regexp.MustCompile(`Repeat  (.*\\\n)*.*`).FindString(r.output), "Repeat  ")
}

type report struct {
	Clean    run
	Runs     []run
	Warnings []string
}

type run struct {
	Operation, Fault, Outcome string
	Accepted                  bool
	AcceptedBy                []struct{ Reason string } `json:"accepted_by"`
}

// report reads out.json.
func (p project) report() (r report) {
	require.NoError(p.t, json.Unmarshal([]byte(p.read("out.json")), &r))
	return r
}
