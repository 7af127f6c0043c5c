// Package apis_test runs the binary on several APIs at once, and on APIs at fixed host names.
package apis_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

type report struct {
	Result, Reason string
	Runs           []struct{ API, Operation, Fault, Outcome string }
	RefusedHosts   []string `json:"refused_hosts"`
	Settle         []struct{ Flags, Under string }
}

// outcomes gives each run as "API | operation | outcome".
func (r *report) outcomes() (all []string) {
	for _, run := range r.Runs {
		all = append(all, run.API+" | "+run.Operation+" | "+run.Outcome)
	}
	return all
}

// newOrders starts a server like that of testdata/orders.yaml. It counts its ids from 1, and honours Idempotency-Key.
func newOrders(t *testing.T) string {
	var mu sync.Mutex
	last := 0
	byKey := map[string]int{}
	routes := http.NewServeMux()
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	routes.HandleFunc("POST /orders", func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		key := r.Header.Get("Idempotency-Key")
		if key == "" || byKey[key] == 0 {
			last++
			byKey[key] = last
		}
		link := fmt.Sprintf("%s/orders/%d", server.URL, byKey[key])
		w.Header().Set("Location", link)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusCreated)
		fmt.Fprintf(w, `{"id": "%d", "url": %q}`, byKey[key], link)
	})
	routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"ok": true}`) })
	return server.URL
}

// configWith writes a config file with these APIs. In them MOCK stands for a spec, and each UPSTREAM for a new server.
func configWith(t *testing.T, apis ...string) (path string) {
	spec, err := filepath.Abs("testdata/orders.yaml")
	require.NoError(t, err)
	text := "apis:\n"
	for _, api := range apis {
		fill := strings.NewReplacer("UPSTREAM", "upstream: '"+newOrders(t)+"'", "MOCK", "spec: '"+spec+"'")
		text += "  " + fill.Replace(api) + "\n"
	}
	path = filepath.Join(t.TempDir(), "onceplane.yaml")
	rig.WriteFile(t, path, text)
	return path
}

// shellFunctions give a script: post URL ARGS…, which is one attempt; retry COMMAND…; and fresh, a new key.
const shellFunctions = `set -e
post() { url=$1; shift; curl -fsS "$url" -H 'Content-Type: application/json' -d '{"item": "tea"}' "$@"; }
retry() { "$@" || "$@" || "$@"; }
fresh() { od -An -N8 -tx1 /dev/urandom | tr -d ' '; }
`

func script(t *testing.T, text string) []string {
	testenv.Program(t, "curl")
	return []string{"sh", "-c", shellFunctions + text}
}

func check(t *testing.T, config, text string, flags ...string) (rig.Result, report) {
	t.Helper()
	return rig.Check[report](t, script(t, text), append([]string{"--config", config}, flags...)...)
}

// run is for a command line that may not get as far as a report.
func run(t *testing.T, method, config, text string, flags ...string) rig.Result {
	t.Helper()
	return rig.Run(t, slices.Concat([]string{method, "--config", config}, flags, []string{"--"}, script(t, text))...)
}

// envOf returns what `onceplane env` prints for a server's default sandbox.
func envOf(t *testing.T, server *rig.Server) (env map[string]string) {
	result := rig.Run(t, "env", "--url", server.URL, "--json")
	require.NoError(t, json.Unmarshal([]byte(result.Stdout), &env), result.Stderr)
	return env
}

// A head is a response without its body.
type head struct {
	StatusCode int
	Header     http.Header
}

// send returns a response with its body. The headers are pairs.
func send(t *testing.T, client *http.Client, method, url, body string, headers ...string) (head, string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/json")
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := client.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	read, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return head{response.StatusCode, response.Header}, string(read)
}
