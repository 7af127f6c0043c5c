package upstream_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

// offered returns the arguments of the first flags that a report offers, and that start so.
func offered(t *testing.T, got report, flag string) []string {
	t.Helper()
	for _, offer := range got.Settle {
		if value, ok := strings.CutPrefix(offer.Flags, flag+" "); ok {
			return []string{flag, strings.Trim(value, "'")}
		}
	}
	require.Failf(t, "the report does not offer "+flag, "%v", got.Settle)
	return nil
}

func TestWhatIsUnprovenIsSettledByTheFlagsThatTheReportOffers(t *testing.T) {
	t.Parallel()
	var posts atomic.Int64
	chat := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/post" {
			fmt.Fprintf(w, `{"ok": true, "ts": "1767200000.%06d"}`, posts.Add(1))
		}
	}))
	defer chat.Close()
	const script = `retry call /post -d text=hi; retry call /mark -d seen=1`

	result, got := check(t, chat.URL, script, "--fault=drop_after")

	assert.Equal(t, 2, result.Exit, result.Stdout)
	assert.Equal(t, "inconclusive", got.Result)
	assert.Contains(t, result.Stdout, "--idempotent 'POST /post,POST /mark'\n")

	result, _ = check(t, chat.URL, script, append(offered(t, got, "--idempotent"), "--fault=drop_after")...)
	assert.Zero(t, result.Exit, result.Stdout)
	assert.True(t, strings.HasSuffix(result.Stdout, "This pass rests on responses.\n"), result.Stdout)

	result, named := check(t, chat.URL, script, append(offered(t, got, "--id"), "--fault=drop_after")...)
	assert.Equal(t, 1, result.Exit, result.Stdout)
	assert.Equal(t, []string{"unsafe", "unproven"}, []string{named.Runs[0].Outcome, named.Runs[1].Outcome})

	result, _ = check(t, chat.URL, script, "--fault=drop_after", "--ignore=possible-duplicate")
	assert.Zero(t, result.Exit, result.Stdout)
}

func TestAJobThatIsRunAgainWholeIsFoundByTheIDInAHeader(t *testing.T) {
	t.Parallel()
	var mails atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/mail" {
			w.Header().Set("X-Message-Id", fmt.Sprint("message-", mails.Add(1)))
			w.WriteHeader(http.StatusAccepted)
		}
	}))
	defer server.Close()

	result, got := check(t, server.URL, `job() { call /mail -d try=$(fresh) && call /track -d a=1; }; retry job`, "--fault=reject")

	assert.Equal(t, 1, result.Exit)
	assert.Equal(t, []string{"recovered", "unsafe"}, []string{got.Runs[0].Outcome, got.Runs[1].Outcome}, result.Stdout)
	assert.Contains(t, rig.OneLine(result.Stdout), "So POST /mail made 2 writes where one was meant")
}

func TestKeysThatCountFromZeroInEachProcessAreAnError(t *testing.T) {
	for start, want := range map[string][]string{"0": {"key-restarts error observed"}, "$(date +%s%N)": nil} {
		t.Run(start, func(t *testing.T) {
			t.Parallel()
			var events sync.Map
			var made atomic.Int64
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				_, _ = io.Copy(io.Discard, r.Body)
				event, _ := events.LoadOrStore(r.URL.Path, made.Add(1))
				fmt.Fprintf(w, `{"event_id": "ev%d"}`, event)
			}))
			defer server.Close()

			result, got := check(t, server.URL, `retry call /send/`+start+` -X PUT -d text=$(fresh)`, "--key=path:last", "--fault=drop_after")

			assert.Equal(t, want, rules(got.Clean.Findings), result.Stdout)
			assert.Equal(t, len(want), result.Exit)
			if want == nil {
				assert.NotContains(t, rig.OneLine(result.Stdout), "The command is resumable", "its rerun sent another message")
			}
		})
	}
}

func TestAKeyThatTheSpecLeavesOutIsUnprovenOnTheMockUntilTheUserSaysWhetherItCounts(t *testing.T) {
	spec := filepath.Join(t.TempDir(), "spec.yaml")
	rig.WriteFile(t, spec, `openapi: 3.0.3
info: {title: Shop, version: '1'}
paths:
  /orders:
    post:
      operationId: createOrder
      responses:
        '201': {description: Made, content: {application/json: {schema: {type: object, properties: {id: {type: string}}}}}}
`)
	command := []string{"sh", "-c", shellFunctions + `retry call /orders -X POST -H "Idempotency-Key: $(fresh)"`}
	for flag, want := range map[string]string{
		"--jobs=1": "unproven", "--key=header:Idempotency-Key": "recovered", "--key=none": "unsafe", "--idempotent=create*": "recovered",
	} {
		t.Run(flag, func(t *testing.T) {
			t.Parallel()

			result, got := rig.Check[report](t, command, "--spec", spec, "--fault=drop_after", flag)

			require.Len(t, got.Runs, 1, result.Stdout)
			assert.Equal(t, want, got.Runs[0].Outcome, result.Stdout)
			if want == "unproven" {
				assert.Equal(t, []string{"--key", "header:Idempotency-Key"}, offered(t, got, "--key"))
				assert.NotContains(t, result.Stdout, "urn off automatic retries")
			}
		})
	}
}
