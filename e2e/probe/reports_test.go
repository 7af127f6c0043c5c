package probe_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

// allReports probes, and returns the text of each of the four reports with its lines unwrapped.
func allReports(t *testing.T, upstream, script string, flags ...string) (*report, map[string]string) {
	dir := t.TempDir()
	got := probe(t, upstream, script, append(flags, "--junit", filepath.Join(dir, "junit"), "--html", filepath.Join(dir, "html"))...)
	texts := map[string]string{"terminal": got.prose() + got.Stderr, "json": fmt.Sprint(got.Runs)}
	for _, name := range []string{"junit", "html"} {
		texts[name] = rig.OneLine(rig.ReadFile(t, filepath.Join(dir, name)))
	}
	return got, texts
}

func TestEachReportHasTheRequestsTheCauseAndTheCure(t *testing.T) {
	t.Parallel()
	named := func(w http.ResponseWriter, _ *http.Request, n int, _ string) { fmt.Fprintf(w, `{"id": "ord_%d"}`, n) }

	got, texts := allReports(t, (&shop{flaw: ignoresKeys, present: named}).start(t), order, "--experiment=replay,race")

	require.Len(t, got.findings(), 1, got.Stdout)
	sent := got.findings()[0].Exchanges
	require.Len(t, sent, 2)
	assert.Equal(t, []exchange{{sent[0].Key, "ord_3", 200}, {sent[0].Key, "ord_4", 200}}, sent)
	for name, text := range texts {
		for _, want := range []string{
			"POST /orders", sent[0].Key, "ord_3", "ord_4", "The route has no idempotency layer", "Store each response under its key",
			"inconclusive", "The experiment replay is broken on this write",
		} {
			assert.True(t, strings.Contains(text, want), "%s lacks %q", name, want) //nolint:testifylint // Contains would print the whole page
		}
	}
}

func TestNoReportHasTheOtherUsersCredential(t *testing.T) {
	t.Parallel()
	server := (&shop{flaw: ignoresUser}).handler()
	upstream := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", "/?as="+r.Header.Get("X-Caller"))
		r.Header.Set("Authorization", r.Header.Get("X-Caller"))
		server.ServeHTTP(w, r)
	}))

	got, texts := allReports(t, upstream, "LOGIN='X-Caller: token-of-ann';"+order, "--experiment=other-user", "--other-user=X-Caller: token-of-bob")

	require.Equal(t, []string{"other-user"}, got.with("broken"), got.Stdout)
	for name, text := range texts {
		assert.NotContains(t, text, "token-of-bob", name)
	}
}

func TestWhatCannotBeTestedIsInconclusive(t *testing.T) {
	t.Parallel()
	signed := func(next http.Handler) http.Handler {
		nonces := make(chan struct{}, 3) // the clean runs', and the next run's first
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodGet {
				return
			}
			select {
			case nonces <- struct{}{}:
				next.ServeHTTP(w, r)
			default:
				http.Error(w, "that nonce is used", http.StatusBadRequest)
			}
		})
	}
	for reason, c := range map[string]struct {
		script string
		flags  []string
		wrap   func(http.Handler) http.Handler
	}{
		"no second user's credential":   {script: order, flags: []string{"--experiment=other-user"}},
		"never have come as far":        {script: order, flags: []string{"--experiment=other-user", "--other-user=Authorization: Bearer nobody"}},
		"has no such header":            {script: order, flags: []string{"--experiment=other-user", "--other-user=X-User: bob"}},
		"value of --other-user already": {script: order, flags: []string{"--experiment=other-user", "--other-user=Authorization: Bearer token-of-ann"}},
		"No write of another operation": {script: order, flags: []string{"--experiment=other-operation"}},
		"no value in its body":          {script: "keyed /orders -X POST", flags: []string{"--experiment=mismatch"}},
		"A signature or a one-time":     {script: order, flags: []string{"--experiment=replay"}, wrap: signed},
	} {
		server := (&shop{}).handler()
		if c.wrap != nil {
			server = c.wrap(server)
		}

		got := probe(t, serve(t, server), c.script, c.flags...)

		assert.Equal(t, 2, got.Exit, reason)
		require.Len(t, got.with("inconclusive"), 1, got.Stdout)
		assert.Contains(t, got.Runs[0].Reason, reason)
	}
}

func TestIgnoreExcusesAnExperiment(t *testing.T) {
	t.Parallel()
	got := probe(t, (&shop{flaw: keysByBody}).start(t), order, "--experiment=replay,mismatch", "--ignore=mismatch:POST /orders")

	assert.Zero(t, got.Exit, got.Stdout)
	assert.Equal(t, []string{"mismatch"}, got.with("broken"))
}
