// Package plan_test holds the quick plan of `onceplane check` against one execution for each run.
package plan_test

import (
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

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

type report struct {
	Result     string
	Executions int
	Runs       []run
	Untested   []string
}

type run struct {
	Operation, Fault, Outcome, Message string
	Occurrence                         int
	Findings                           []struct{ Rule, Severity string }
}

// cells gives each run in a line, with all that it found.
func (r report) cells() (lines []string) {
	for _, run := range r.Runs {
		var rules []string
		for _, f := range run.Findings {
			rules = append(rules, f.Rule+" "+f.Severity)
		}
		slices.Sort(rules)
		lines = append(lines, fmt.Sprintf("%s #%d %s: %s %s %s", run.Operation, run.Occurrence, run.Fault, run.Outcome, rules, run.Message))
	}
	return lines
}

// A store makes a thing for each POST, and honours keys. Its file has the number of things. Under /unique it refuses
// a body that it has had from the same process.
type store struct {
	url, file string

	mu    sync.Mutex
	made  int
	byKey map[string]int
	taken map[string]bool
}

func newStore(t *testing.T) *store {
	s := &store{file: filepath.Join(t.TempDir(), "count"), byKey: map[string]int{}, taken: map[string]bool{}}
	s.save()
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *store) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if strings.HasPrefix(r.URL.Path, "/unique") {
		body, _ := io.ReadAll(r.Body)
		name := r.Header.Get("X-Process") + string(body)
		if s.taken[name] {
			http.Error(w, "the name is taken", http.StatusBadRequest)
			return
		}
		s.taken[name] = true
	}
	key := r.Header.Get("Idempotency-Key")
	if key == "" || s.byKey[key] == 0 {
		s.made++
		s.byKey[key] = s.made
		s.save()
	}
	w.WriteHeader(http.StatusCreated)
	fmt.Fprintf(w, `{"id": "thing_%08d"}`, s.byKey[key])
}

func (s *store) save() {
	if err := os.WriteFile(s.file, fmt.Appendln(nil, "things", s.made), 0o600); err != nil {
		panic(err)
	}
}

// collection is a path that is an operation of its own.
func collection(n int) string { return "/" + string(rune('a'+n/26)) + string(rune('a'+n%26)) + "items" }

func collections(n int) (paths []string) {
	for i := range n {
		paths = append(paths, collection(i))
	}
	return paths
}

// check runs the writer against a new store.
func check(t *testing.T, writer string, arguments []string, flags ...string) (rig.Result, report) {
	t.Helper()
	s := newStore(t)
	flags = append([]string{"--upstream", s.url}, flags...)
	for i := range flags {
		flags[i] = strings.ReplaceAll(flags[i], "{file}", s.file)
	}
	return rig.Check[report](t, append([]string{writer}, arguments...), flags...)
}

// noWaits leaves out the scenarios that ask a client to wait.
const noWaits = "--skip=throttle,unavailable,hang"
