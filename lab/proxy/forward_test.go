package proxy_test

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/proxy"
)

func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	w.Header()["Content-Type"], w.Header()["Content-Encoding"] = r.Header["Content-Type"], r.Header["Content-Encoding"]
	w.Header().Set("Saw", fmt.Sprint(r.Host, " ", r.RequestURI, " ", r.Header["X-Forwarded-For"], r.Header["Accept-Encoding"]))
	_, _ = w.Write(body)
}

func zipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	fmt.Fprint(w, text)
	_ = w.Close()
	return b.String()
}

func TestBodiesAndPathsPassUnchanged(t *testing.T) {
	const parts = "--b\r\nContent-Disposition: form-data; name=\"ClientToken\"\r\n\r\nk\r\n--b--\r\n"
	for _, c := range []struct{ contentType, encoding, body, named string }{
		{"application/json", "", `{ "id": "a", "ClientToken": "k" }`, "a"},
		{"application/json", "gzip", `{"id": "a", "ClientToken": "k"}`, "a"},
		{"text/xml", "", "<r><id>a</id><ClientToken>k</ClientToken></r>", "a"},
		{"application/x-www-form-urlencoded", "", "z=1&ClientToken=k", ""},
		{"multipart/form-data; boundary=b", "", parts, ""},
	} {
		r, sent := start(t, echo), c.body
		if c.encoding != "" {
			sent = zipped(c.body)
		}
		const target = "/x//y%2Fz/../?b=1;c&a=%zz"

		got := r.send("POST "+target, sent, "Content-Type", c.contentType, "Content-Encoding", c.encoding, "Expect", "100-continue", "Accept-Encoding", "br,gzip")

		assert.Equal(t, 200, got.status)
		assert.Equal(t, sent, got.body)
		assert.Equal(t, strings.TrimPrefix(r.Origin, "http://")+" "+target+" [] [gzip,identity]", got.header.Get("Saw"))
		e := r.entries()[0]
		assert.Equal(t, []string{"k", c.named, c.body, c.body}, []string{e.Key, e.ReturnedID, string(e.Request.Body), string(e.Response.Body)})
	}
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { clear(p); return len(p), nil }

func TestLongBodiesPassInBoundedMemory(t *testing.T) {
	size := int64(96 << 20)
	if os.Getenv("ONCEPLANE_TEST_LONG") != "" {
		size = 1 << 30
	}
	spools := t.TempDir()
	t.Setenv("TMPDIR", spools)
	r := start(t, func(w http.ResponseWriter, r *http.Request) {
		n, _ := io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Length", strconv.FormatInt(n, 10))
		_, _ = io.CopyN(w, zeros{}, n)
	})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)

	response, err := r.open("PUT /blob", io.LimitReader(zeros{}, size))
	require.NoError(t, err)
	defer response.Body.Close()
	got, err := io.Copy(io.Discard, response.Body)

	require.NoError(t, err)
	assert.Equal(t, size, got)
	runtime.ReadMemStats(&after)
	t.Logf("%d MiB each way allocated %d MiB", size>>20, (after.TotalAlloc-before.TotalAlloc)>>20)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(48<<20))
	e := r.await(func(all []journal.Entry) bool { return all[0].Response.Size == int(size) })[0]
	assert.Equal(t, int(size), e.Request.Size)
	assert.Len(t, e.Response.Body, journal.MaxBody)
	assert.Eventually(t, func() bool { left, _ := os.ReadDir(spools); return len(left) == 0 }, 10*time.Second, time.Millisecond)
}

func TestEventsArriveOneByOne(t *testing.T) {
	for _, method := range []string{"GET", "POST"} {
		next, gone := make(chan string, 1), make(chan struct{})
		r := start(t, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream")
			for {
				select {
				case event := <-next:
					fmt.Fprint(w, event)
					_ = http.NewResponseController(w).Flush()
				case <-r.Context().Done():
					close(gone)
					return
				}
			}
		})
		const one, two = "data: {\"id\": \"e1\"}\n", "data: 2\n"
		next <- one
		response, err := r.open(method+" /events", nil)
		require.NoError(t, err)
		lines := bufio.NewReader(response.Body)
		first, _ := lines.ReadString('\n')
		next <- two
		second, _ := lines.ReadString('\n')
		assert.Equal(t, one+two, first+second)

		require.NoError(t, response.Body.Close())
		<-gone
		e := r.await(func(all []journal.Entry) bool { return string(all[0].Response.Body) == first+second })[0]
		assert.Empty(t, e.UpstreamFailure, "the client left")
	}
}

func TestHTTP2AndAFaultOnOneStream(t *testing.T) {
	r, only2 := start(t, echo), new(http.Protocols)
	only2.SetUnencryptedHTTP2(true)
	r.client.Transport = &http.Transport{Protocols: only2}
	r.arm(fault.Spec{Operation: "POST /a", Kind: fault.DropAfter})

	assert.Error(t, r.send("POST /a", "x").err)
	got := r.send("POST /a", "x")

	assert.Equal(t, []any{2, "x"}, []any{got.proto, got.body})
	assert.Len(t, r.addresses(), 2)
}

func TestARemoteHTTPSUpstreamsRedirectsAndCookiesComeBackThroughTheProxy(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/old" {
			w.Header().Set("Set-Cookie", "sid=1; Domain=example.com; Secure; Path=/")
			w.Header().Set("Link", "<https://example.com/next>, <https://example.com.test/other>")
			http.Redirect(w, r, "https://example.com/new", http.StatusTemporaryRedirect)
			return
		}
		fmt.Fprint(w, r.Proto, " ", r.Host, " ", r.Header.Get("Cookie"))
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	authority := filepath.Join(t.TempDir(), "ca.pem")
	require.NoError(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	cfg := proxy.Config{URL: "https://example.com", AllowRemote: true} // the name in httptest's certificate; the dialer never goes there

	untrusting := before(t, server.Listener, cfg)
	assert.Contains(t, untrusting.send("GET /new", "").body, "certificate")

	cfg.CAFile = authority
	r := before(t, server.Listener, cfg)
	r.client.Jar, _ = cookiejar.New(nil)
	got := r.send("POST /old", "x")
	assert.Equal(t, r.Origin+"/new", got.header.Get("Location"))
	assert.Equal(t, "<"+r.Origin+"/next>, <https://example.com.test/other>", got.header.Get("Link"))
	assert.Equal(t, []string{"example.com:443"}, r.addresses(), "the proxy follows no redirect")
	assert.False(t, r.entries()[0].Committed)
	assert.Equal(t, "HTTP/2.0 example.com sid=1", r.send("POST /new", "x").body)
}

func TestTheProxyNeverResends(t *testing.T) {
	var served atomic.Int32
	r := start(t, func(http.ResponseWriter, *http.Request) {
		if served.Add(1)%2 == 0 { // on a reused connection, this is what makes a transport try again
			panic(http.ErrAbortHandler)
		}
	})
	for _, request := range []string{"GET /a", "POST /a"} {
		assert.Equal(t, 200, r.send(request, "", "Idempotency-Key", "k").status)
		assert.Equal(t, 502, r.send(request, "", "Idempotency-Key", "k").status)
	}
	assert.EqualValues(t, 4, served.Load())
}

func TestErrorDuringForwardsTheKeptRequestAheadOfTheNextWrite(t *testing.T) {
	arrived := make(chan string, 3)
	r := start(t, func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		arrived <- string(body)
	})
	r.arm(fault.Spec{Operation: "POST /a", Kind: fault.ErrorDuring, UntilRetried: true, Delay: new(time.Minute)})

	assert.Equal(t, 504, r.send("POST /a", "first").status)
	r.send("GET /a", "read")
	r.send("POST /a", "second")

	assert.Equal(t, []string{"read", "first", "second"}, []string{<-arrived, <-arrived, <-arrived})
	assert.True(t, r.entries()[0].Committed)
}
