// Package upstream_test checks clients against servers that are not the emulator, through the binary's proxy.
package upstream_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

type report struct {
	Result, Reason string
	Clean          run
	Runs           []run
	Settle         []struct{ Flags string }
	Untested       []string
}

type run struct {
	Operation, Fault, Outcome, Message string
	Findings                           []finding
}

type finding struct{ Rule, Severity, Evidence, Message string }

// rules gives each finding as "rule severity evidence".
func rules(findings []finding) (all []string) {
	for _, f := range findings {
		all = append(all, f.Rule+" "+f.Severity+" "+f.Evidence)
	}
	return all
}

// A shop is a small stateful API. It honours Idempotency-Key on /orders, and ignores it on /invoices.
type shop struct {
	*httptest.Server

	mu     sync.Mutex
	orders int
	byKey  map[string]int
}

func newShop(t *testing.T) *shop {
	s, routes := &shop{byKey: map[string]int{}}, http.NewServeMux()
	routes.HandleFunc("POST /{collection}", func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		key := r.Header.Get("Idempotency-Key")
		if s.byKey[key] == 0 || key == "" || r.URL.Path != "/orders" {
			s.orders++
			s.byKey[key] = s.orders
		}
		w.WriteHeader(http.StatusCreated)
		fmt.Fprintf(w, `{"request_id": "%p", "data": {"id": %d}}`, r, s.byKey[key])
	})
	routes.HandleFunc("POST /notify", func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, `{"requestId": "%p"}`, r) })
	routes.HandleFunc("POST /echo", func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusUnauthorized)
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, `{"message": "\u001b[31m<script>alert(1)</script> bad: %s %s", "got": %s}`, r.Header.Get("X-Api-Key"), r.Header.Get("Authorization"), body)
	})
	routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"ok": true}`) })
	s.Server = httptest.NewServer(routes)
	t.Cleanup(s.Close)
	return s
}

func (s *shop) made() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.orders
}

// shellFunctions give a script: call PATH ARGS…, which is one attempt; retry COMMAND…; and fresh, a new key.
const shellFunctions = `set -e
call() { path=$1; shift; curl -fsS --noproxy '*' "$ONCEPLANE_API_URL$path" "$@"; }
retry() { "$@" || "$@" || "$@"; }
fresh() { od -An -N8 -tx1 /dev/urandom | tr -d ' '; }
`

func check(t *testing.T, upstream, script string, flags ...string) (rig.Result, report) {
	t.Helper()
	testenv.Program(t, "curl")
	return rig.Check[report](t, []string{"sh", "-c", shellFunctions + script}, slices.Concat([]string{"--upstream", upstream}, flags)...)
}
