package upstream_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func TestAFailingUpstreamIsNotTheClientsFault(t *testing.T) {
	hang := func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}
	var served atomic.Int32
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		cause   string
	}{
		"hangs":    {handler: hang, cause: "it was silent for 2s"},
		"hangs up": {handler: func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, cause: "closed the connection"},
		"sends rubbish": {cause: "malformed HTTP", handler: func(w http.ResponseWriter, _ *http.Request) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			defer conn.Close()
			fmt.Fprint(conn, "\x1b[2J rubbish\r\n\r\n")
		}},
		"fails under a fault": {cause: "failed on POST /orders", handler: func(http.ResponseWriter, *http.Request) {
			if served.Add(1) > 3 {
				panic(http.ErrAbortHandler)
			}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			upstream := httptest.NewServer(c.handler)
			defer upstream.Close()

			result, got := check(t, upstream.URL, `one() { call /orders -d a=1 -H "Idempotency-Key: $(fresh)"; }; retry one`,
				"--upstream-timeout=2s", "--fault=drop_after")

			assert.Equal(t, 2, result.Exit, result.Stdout)
			assert.Contains(t, got.Reason, c.cause)
			assert.Empty(t, got.Runs)
			assert.NotContains(t, result.Stdout+result.Stderr, "\x1b")
		})
	}
}

func TestAClientThatTimesOutOnASlowUpstreamIsJudgedByWhatItDoesNext(t *testing.T) {
	for script, want := range map[string]struct {
		exit int
		says string
	}{
		`retry call /orders -d a=1 -m 1`:                                                {2, "a write was sent again, and may have run twice"},
		`one() { call /orders -d a=1 -m 1 -H "Idempotency-Key: $(fresh)"; }; retry one`: {1, "a retry came with a new key"},
		`call /orders -d a=1 -m 1 || { call /other; exit 1; }`:                          {2, "the upstream is too slow for the command"},
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			upstream := httptest.NewServer(slowOnce())
			defer upstream.Close()

			result, _ := check(t, upstream.URL, script, "--fault=reject", "--occurrence=1")

			assert.Equal(t, want.exit, result.Exit, result.Stdout)
			assert.Contains(t, result.Stdout, want.says)
		})
	}
}

func TestAnUpstreamThatIsDownIsNamed(t *testing.T) {
	t.Parallel()
	// The near end of a connection is a port that is ours, and on which nothing listens.
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", newShop(t).Listener.Addr().String())
	require.NoError(t, err)
	defer conn.Close()

	result, got := check(t, "http://"+conn.LocalAddr().String(), `until call /orders -d a=1; do :; done`)

	assert.Equal(t, 2, result.Exit)
	assert.Contains(t, got.Reason, "refused")
}

// slowOnce answers its first request only when the second has come.
func slowOnce() http.HandlerFunc {
	var served atomic.Int32
	retried := make(chan struct{})
	return func(http.ResponseWriter, *http.Request) {
		if n := served.Add(1); n == 2 {
			close(retried)
		}
		<-retried
	}
}

func TestARequestThatIsCancelledAfterAFaultIsNoSignOfASlowUpstream(t *testing.T) {
	t.Parallel()
	waiting := make(chan struct{})
	upstream := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/watch":
			waiting <- struct{}{}
			<-r.Context().Done()
		case "/ready":
			<-waiting
		}
	}))
	defer upstream.Close()
	const script = `work() { curl -s --noproxy '*' "$ONCEPLANE_API_URL/watch" & call /ready; ok=true; call /a/1 -X PUT || ok=false; kill $!; wait; $ok; }; retry work`

	result, _ := check(t, upstream.URL, script, "--fault=drop_after")

	assert.Zero(t, result.Exit, result.Stdout)
}

func TestTheProxySpeaksHTTPSWhenAsked(t *testing.T) {
	t.Parallel()
	result, got := check(t, newShop(t).URL, `case $ONCEPLANE_API_URL in https:*) retry call /orders -d a=1;; esac`, "--tls", "--fault=drop_after,truncate,error_during")

	require.Len(t, got.Runs, 3, result.Stdout)
	for _, r := range got.Runs {
		assert.Equal(t, []string{"unsafe-retry error observed"}, rules(r.Findings), r.Fault)
	}
}

func TestLeftoversAreNamedWhenTheSecondCleanRunFails(t *testing.T) {
	t.Parallel()
	var exists atomic.Bool
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if exists.Swap(true) {
			w.WriteHeader(http.StatusConflict)
		}
	}))
	defer upstream.Close()

	result, _ := check(t, upstream.URL, `call /users -d name=ann`)

	assert.Equal(t, 2, result.Exit)
	assert.Contains(t, result.Stdout, "--setup")
	assert.NotContains(t, result.Stdout, "emulator")
}

func TestBadFlagsAreRefusedByName(t *testing.T) {
	t.Parallel()
	own := "--upstream=" + newShop(t).URL
	for want, flags := range map[string][]string{
		"http:// or https://": {"--upstream=ftp://127.0.0.1"},
		"--allow-remote":      {"--upstream=https://api.invalid"}, // the command makes no request
		"header:NAME":         {own, "--key=cookie:k"},
		"need --upstream":     {"--read=Get*"},
		"--jobs 1":            {own, "--addr=127.0.0.1:8471", "--jobs=2"},
		"--upstream-ca":       {own, "--upstream-ca=" + filepath.Join(t.TempDir(), "none.pem")},
	} {
		result := rig.Run(t, append(append([]string{"check"}, flags...), "--", "true")...)
		assert.Equal(t, 2, result.Exit)
		assert.Contains(t, result.Stderr, want)
	}
}

func TestNoReportHasACredentialOrTheUpstreamsMarkup(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	const script = `secretly() { call "$1?access_token=SECRET-in-query" -H 'Authorization: Bearer SECRET-bearer' -H 'X-Api-Key: SECRET-header' \
  -b session=SECRET-cookie -d '{"user": {"password": "SECRET-member"}}' -v; }
secretly /orders || { secretly /echo || secretly /orders; }; echo $MY_TOKEN`

	result, _ := check(t, newShop(t).URL, script, "--fault=drop_after", "--env=MY_TOKEN=SECRET-env",
		"--html", filepath.Join(dir, "r.html"), "--junit", filepath.Join(dir, "r.xml"))

	require.Equal(t, 1, result.Exit, result.Stdout)
	reports := map[string]string{"text": result.Stdout + result.Stderr}
	for _, name := range []string{"r.html", "r.xml"} {
		text, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		reports[name] = string(text)
	}
	assert.Contains(t, reports["r.html"], "alert(1)", "the upstream's words are in the report")
	for name, text := range reports {
		assert.NotRegexp(t, `.{0,60}SECRET-.{0,20}|<script>alert|\x1b`, text, name)
	}
}

func TestAPageOfAnotherOriginWritesUnderACheckOnlyIfItIsAllowed(t *testing.T) {
	t.Parallel()
	const script = `one() { call /orders -d a=1 -H "Origin: https://app.test" -H "Idempotency-Key: $key"; }; key=$(fresh); retry one`
	shop := newShop(t)

	check(t, shop.URL, script, "--fault=drop_after")
	assert.Zero(t, shop.made())

	_, got := check(t, shop.URL, script, "--fault=drop_after", "--cors-origin=https://app.test")
	assert.Equal(t, "pass", got.Result)
}
