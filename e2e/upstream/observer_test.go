package upstream_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

// logged is a server that names nothing. It appends a line to a file for each write to /charges, and does nothing for
// any other. It returns the flag that gives a script that file as $LOG.
func logged(t *testing.T) (url, env string) {
	log, err := os.Create(filepath.Join(t.TempDir(), "charges.log"))
	require.NoError(t, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/charges" {
			fmt.Fprintln(log, "charged", r.FormValue("who"))
		}
		fmt.Fprint(w, `{"ok": true}`)
	}))
	t.Cleanup(func() {
		server.Close()
		log.Close()
	})
	return server.URL, "--env=LOG=" + log.Name()
}

func TestTheObserverDecidesWhatResponsesCannot(t *testing.T) {
	const count = `--observe=echo "charges $(wc -l <"$LOG")"`
	for name, c := range map[string]struct {
		script, observe, outcome, says string
		exit                           int
	}{
		"a duplicate": {`retry call /charges -d who=ann`, count, "unsafe", "charges: +2, where the clean run had +1", 1},
		"in a list":   {`retry call /charges -d who=ann`, `--observe=cat "$LOG"`, "unsafe", "lines: +2, where the clean run had +1", 1},
		"a file of the run": {`retry call /charges -d who=ann`, `--observe=cp "$LOG" "$ONCEPLANE_RUN_DIR/x"; wc -l "$ONCEPLANE_RUN_DIR/x"`,
			"unsafe", "ONCEPLANE_RUN_DIR/x: +2, where the clean run had +1", 1},
		"no retry": {`call /charges -d who=ann`, count, "gave-up", "This pass rests on the observer.", 0},
		"a write that it does not see": {`retry call /mail -d who=ann; call /charges -d who=ann`, count,
			"unproven", "The observer sees POST /charges. The observer does not see POST /mail.", 2},
		"what the command changes by itself": {`echo order >>"$LOG"; retry call /mail -d who=ann`, count, "unproven", "does not see POST /mail", 2},
		"a step that is left out": {`if call /mail -d who=ann; then echo noted >>"$LOG"; fi`, count,
			"lost-write", "charges: 0, where the clean run had +1", 1},
		"another value": {`if call /mail -d who=ann; then echo "sent" >>"$LOG"; else echo "failed" >>"$LOG"; fi`, `--observe=cat "$LOG"`,
			"lost-write", `"failed", where the clean run had "sent"`, 1},
		"a key that the server ignores": {`retry call /charges -d who=ann -H "Idempotency-Key: $(fresh)"`, count, "recovered", "server-ignored-key", 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			url, env := logged(t)

			result, got := check(t, url, c.script, env, c.observe, "--fault=drop_after")

			require.NotEmpty(t, got.Runs, result.Stdout)
			assert.Equal(t, c.outcome, got.Runs[0].Outcome, result.Stdout)
			assert.Equal(t, c.exit, result.Exit)
			assert.Contains(t, rig.OneLine(result.Stdout), c.says)
			if c.exit == 1 {
				assert.Contains(t, rules(got.Runs[0].Findings), "state-differs error observed")
			}
		})
	}
}

func TestTheObserverWaitsForTheWorkBehindA202(t *testing.T) {
	t.Parallel()
	log, err := os.Create(filepath.Join(t.TempDir(), "jobs.log"))
	require.NoError(t, err)
	defer log.Close()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		time.AfterFunc(400*time.Millisecond, func() { fmt.Fprintln(log, "done") })
		w.WriteHeader(http.StatusAccepted)
	}))
	defer server.Close()

	result, got := check(t, server.URL, `retry call /jobs -d a=1`, "--env=LOG="+log.Name(), `--observe=wc -l <"$LOG"`, "--fault=drop_before,drop_after")

	require.Len(t, got.Runs, 2, result.Stdout)
	assert.Equal(t, []string{"recovered", "unsafe"}, []string{got.Runs[0].Outcome, got.Runs[1].Outcome}, result.Stdout)
}

func TestTheObserverAcquitsAClientThatFallsBackOnAnotherOperation(t *testing.T) {
	t.Parallel()
	url, env := logged(t)

	result, _ := check(t, url, `call /charges -d who=ann || call /charges -X PUT -d who=ann`, env, `--observe=wc -l <"$LOG"`, "--fault=reject")

	assert.Zero(t, result.Exit, result.Stdout)
}

func TestACommandIsNotResumableIfItsRerunMovesTheObserver(t *testing.T) {
	t.Parallel()
	url, env := logged(t)

	result, _ := check(t, url, `retry call /charges -X PUT -d who=ann`, env, `--observe=wc -l <"$LOG"`, "--fault=drop_before")

	assert.Zero(t, result.Exit, result.Stdout)
	assert.NotContains(t, rig.OneLine(result.Stdout), "The command is resumable")
}

func TestAnObserverThatIsOfNoUseEndsTheCheckWithItsCause(t *testing.T) {
	for observe, cause := range map[string]string{
		`sleep 60`:                               "--observe had not ended after 3s",
		`echo "password=hunter2xyz" >&2; exit 3`: `--observe exited 3, and its last output was "password=***"`,
		`printf '\000\001\002'`:                  "not text",
		`echo hello`:                             "the clean run did not move it",
		`od -An -N4 -tu2 /dev/urandom`:           "differs between the two",
		`yes`:                                    "more than its limit of 16 MiB",
		`n=$(wc -l <"$LOG"); if [ $n -gt 3 ]; then echo oops; else echo $n; fi`: "not of the form that it had in the clean runs",
	} {
		t.Run(observe, func(t *testing.T) {
			t.Parallel()
			url, env := logged(t)

			result, got := check(t, url, `call /charges -d who=ann`, env, "--observe", observe, "--timeout=3s", "--fault=drop_after")

			assert.Equal(t, 2, result.Exit, result.Stdout)
			assert.Contains(t, got.Reason, cause)
		})
	}
}

func TestRunsThatShareAnUpstreamAreNotObservedAtOnce(t *testing.T) {
	result := rig.Run(t, "check", "--upstream=http://127.0.0.1:1", "--observe=date", "--jobs=2", "--", "true")

	assert.Equal(t, 2, result.Exit)
	assert.Contains(t, result.Stderr, "--observe needs --jobs 1")
}
