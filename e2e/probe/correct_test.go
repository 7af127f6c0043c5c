package probe_test

import (
	"compress/gzip"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/etag"
	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/internal/testenv"
)

func TestACorrectServerMayChooseOtherwise(t *testing.T) {
	testenv.Slow(t)
	for name, server := range map[string]*shop{
		"makes a racer wait":        {},
		"answers a racer 425":       {busy: http.StatusTooEarly},
		"answers a racer 429":       {busy: http.StatusTooManyRequests},
		"replays with 200":          {replayStatus: http.StatusOK},
		"stamps each response":      {stamps: true},
		"has keys for each route":   {keysPerRoute: true, stamps: true},
		"undoes work on a hang-up":  {undoesOnHangUp: true, busy: http.StatusConflict},
		"answers a stale tag 409":   {staleStatus: http.StatusConflict},
		"answers with a Location":   {present: locationOnly(http.StatusCreated), keysPerRoute: true},
		"redirects to what it made": {present: locationOnly(http.StatusSeeOther)},
		"answers in XML":            {present: inXML, keysPerRoute: true},
		"answers in gzip":           {present: inGzip},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server.work = 10 * time.Millisecond

			holdsEverything(t, probe(t, server.start(t), order+invoice+edit, bob, "--quick"))
		})
	}
}

type presenter = func(w http.ResponseWriter, r *http.Request, n int, body string)

func locationOnly(status int) presenter {
	return func(w http.ResponseWriter, r *http.Request, n int, _ string) {
		w.Header().Set("Location", fmt.Sprint(r.URL.Path, "/", n))
		w.WriteHeader(status)
	}
}

func inXML(w http.ResponseWriter, _ *http.Request, n int, _ string) {
	w.Header().Set("Content-Type", "application/xml")
	fmt.Fprintf(w, `<?xml version="1.0"?><result><requestId>%s</requestId><id>%d</id></result>`, uuid.NewString(), n)
}

func inGzip(w http.ResponseWriter, _ *http.Request, n int, _ string) {
	w.Header().Set("Content-Encoding", "gzip")
	packed := gzip.NewWriter(w)
	defer packed.Close()
	fmt.Fprintf(packed, `{"data": {"id": %d}}`, n)
}

func TestRequestsOfOtherKindsAreProbedToo(t *testing.T) {
	testenv.Slow(t)
	for name, c := range map[string]struct{ before, body string }{
		"a form":    {body: `-d 'name=a+book&count=2'`},
		"multipart": {body: `-F name=book -F count=2`},
		"XML":       {body: `-H 'Content-Type: text/xml' -d '<order><name>book</name></order>'`},
		"gzip":      {body: `-H 'Content-Encoding: gzip' --json @"$ONCEPLANE_RUN_DIR/b"`, before: `echo '{"n": 1}' | gzip >"$ONCEPLANE_RUN_DIR/b";`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			script := c.before + "keyed /orders " + c.body

			assert.Equal(t, []string{"mismatch"}, probe(t, (&shop{}).start(t), script, "--experiment=mismatch").with("held"))
			assert.Equal(t, []string{"mismatch"}, probe(t, (&shop{flaw: keysByBody}).start(t), script, "--experiment=mismatch").with("broken"))
		})
	}
}

func TestAnHTTPSServerWithSessionCookies(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for f, broken := range map[flaw][]string{"": nil, ignoresUser: {"other-user"}, checksThenSets: {"race"}} {
		server := httptest.NewUnstartedServer((&shop{flaw: f, work: 20 * time.Millisecond}).handler())
		server.EnableHTTP2 = true
		server.StartTLS()
		defer server.Close()
		authority := filepath.Join(t.TempDir(), "ca.pem")
		rig.WriteFile(t, authority, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))

		got := probe(t, server.URL, "LOGIN='Cookie: session=token-of-ann';"+order+invoice+edit,
			"--other-user=Cookie: session=token-of-bob", "--upstream-ca", authority, "--quick")

		assert.Equal(t, broken, got.with("broken"), got.Stdout)
		assert.Empty(t, got.with("inconclusive"), got.Stdout)
	}
}

func TestResponsesThatNameNothingProveNothing(t *testing.T) {
	t.Parallel()
	empty := func(w http.ResponseWriter, _ *http.Request, _ int, _ string) { w.WriteHeader(http.StatusNoContent) }
	upstream := serve(t, withoutLists((&shop{flaw: ignoresKeys, present: empty}).handler()))

	got := probe(t, upstream, order+invoice, bob, "--quick")

	assert.Equal(t, 2, got.Exit)
	assert.Len(t, got.with("inconclusive"), 6, got.Stdout)
	assert.Contains(t, got.Runs[0].Reason, "Location")
}

func withoutLists(next http.Handler) http.Handler {
	routes := http.NewServeMux()
	routes.Handle("POST /", next)
	return routes
}

func TestAValueThatIsNotCalledAnIDCanNameWhatWasMade(t *testing.T) {
	testenv.Slow(t)
	booking := func(w http.ResponseWriter, _ *http.Request, n int, _ string) {
		fmt.Fprintf(w, `{"confirmed": true, "reference": "BK-%d"}`, n)
	}
	for f, broken := range map[flaw][]string{"": nil, checksThenSets: {"race"}, keysByBody: {"mismatch"}, ignoresUser: {"other-user"}} {
		upstream := serve(t, withoutLists((&shop{flaw: f, work: 20 * time.Millisecond, present: booking, stamps: true}).handler()))

		got := probe(t, upstream, order+invoice, bob, "--quick")

		assert.Equal(t, broken, got.with("broken"), got.Stdout)
		assert.Equal(t, []string{"disconnect"}, got.with("inconclusive"), "with no list, a second run cannot be seen")
	}
}

// The work of earlier requests keeps appearing, so the list grows by one or two items from each read to the next.
func TestAListThatLagsAccusesNoOne(t *testing.T) {
	t.Parallel()
	queued := func(w http.ResponseWriter, _ *http.Request, n int, _ string) {
		w.WriteHeader(http.StatusAccepted)
		fmt.Fprintf(w, `{"id": "job_%d"}`, n)
	}
	var reads atomic.Int64
	routes := http.NewServeMux()
	routes.Handle("POST /", (&shop{present: queued}).handler())
	routes.HandleFunc("GET /orders", func(w http.ResponseWriter, _ *http.Request) {
		n := reads.Add(1)
		fmt.Fprintf(w, `[%s"old"]`, strings.Repeat(`"order",`, int(n+(n+1)/3)))
	})

	got := probe(t, serve(t, routes), order, "--experiment=replay,race,disconnect")

	assert.Equal(t, []string{"race", "replay"}, got.with("held"), got.Stdout)
	assert.Empty(t, got.with("broken"))
}

func TestAServerMayRefuseAnotherUsersKey(t *testing.T) {
	t.Parallel()
	var owners sync.Map
	next := (&shop{}).handler()
	upstream := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if owner, _ := owners.LoadOrStore(r.Header.Get("Idempotency-Key"), userOf(r)); owner != userOf(r) {
			http.Error(w, "that is not yours", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	}))

	assert.Equal(t, []string{"other-user"}, probe(t, upstream, order, bob, "--experiment=other-user").with("held"))
}

// A comment needs its document's tag and leaves that as it is, so the same If-Match stays good.
func TestTheTagOfWhatWasMadeIsNotTakenForAMovedTag(t *testing.T) {
	t.Parallel()
	for _, status := range []int{http.StatusOK, http.StatusCreated} {
		routes := http.NewServeMux()
		routes.HandleFunc("GET /documents/1", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("ETag", `"draft"`) })
		routes.HandleFunc("POST /documents/1/comments", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("ETag", `"`+uuid.NewString()+`"`)
			w.WriteHeader(status)
		})

		got := probe(t, serve(t, routes), `call /documents/1/comments -H 'If-Match: "draft"' -d text=hello`)

		assert.Equal(t, []string{"stale-tag", "tag-race"}, got.with("inconclusive"), got.Stdout)
	}
}

// ownPackages is a server that is built on idempotency and etag.
func ownPackages(t *testing.T) http.Handler {
	once, err := idempotency.New(idempotency.Config{Dialect: idempotency.IETF(), Store: idempotency.NewMemoryStore(10_000), Scope: userOf})
	require.NoError(t, err)
	s := &shop{items: map[string][]string{}}
	var mu sync.Mutex
	var version int64
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{collection}", s.list)
	routes.Handle("POST /{collection}", once(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		time.Sleep(2 * time.Millisecond)
		s.create(w, r, string(body))
	})))
	profile := func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		conditions, err := etag.Parse(r)
		if refusal, ok := errors.AsType[*etag.Error](errors.Join(err, conditions.Check(etag.New("profile", version)))); ok {
			http.Error(w, refusal.Detail, refusal.Status)
			return
		}
		if r.Method == http.MethodPut {
			version++
		}
		w.Header().Set("ETag", string(etag.New("profile", version)))
	}
	routes.HandleFunc("GET /profile", profile)
	routes.HandleFunc("PUT /profile", profile)
	return routes
}

func TestOurPackagesHoldEveryTime(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	upstream := serve(t, ownPackages(t))
	for range times(3) {
		holdsEverything(t, probe(t, upstream, order+invoice+edit, bob, "--quick"))
	}
}

func TestTheEmulatorHoldsEveryTime(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	server := rig.Shared(t)
	const script = `keyed /volume/volumes --json '{"name": "data", "size_gb": 1}' >"$ONCEPLANE_RUN_DIR/made"
keyed /network/networks --json '{"name": "net"}'
volume=/volume/volumes/$(sed 's/.*"resource_id":"\([^"]*\)".*/\1/' "$ONCEPLANE_RUN_DIR/made")
call $volume -X PATCH -H "If-Match: $(tag $volume)" --json '{"name": "logs"}'`
	for range times(3) {
		cloud := server.Sandbox(`{}`).Cloud
		other := rig.As[struct{ Secret string }](cloud.Post("/iam/api-tokens", `{"name": "bob"}`, rig.NewKey()).Is(http.StatusCreated))

		holdsEverything(t, probe(t, cloud.Base, script, "--quick",
			"--env=LOGIN=Authorization: Bearer "+cloud.Token, "--other-user=Authorization: Bearer "+other.Secret))
	}
}
