package proxy_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/proxy"
	"github.com/onceplane/onceplane/lab/verdict"
)

func TestARemoteUpstreamIsRefusedBeforeAnyConnection(t *testing.T) {
	d := &dialer{}
	for _, url := range []string{"https://api.test", "http://192.0.2.1", "http://localhost.test", "http://127.0.0.1.test", "http://[2001:db8::1]:80"} {
		_, err := proxy.New(proxy.Config{URL: url, Dial: d.dial})
		assert.ErrorContains(t, err, "test account", url)
	}
	_, err := proxy.New(proxy.Config{URL: "http://localhost:HUSH@api.test", Dial: d.dial})
	require.Error(t, err)
	assert.NotContains(t, err.Error(), "HUSH")
	assert.Empty(t, d.addresses())
}

// raw sends the bytes to the proxy, and returns the status of its response.
func (r *rig) raw(request string) int {
	conn, err := new(net.Dialer).DialContext(r.t.Context(), "tcp", strings.TrimPrefix(r.Origin, "http://"))
	require.NoError(r.t, err)
	defer conn.Close()
	fmt.Fprint(conn, request)
	require.NoError(r.t, conn.(*net.TCPConn).CloseWrite())
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(r.t, err)
	defer response.Body.Close()
	return response.StatusCode
}

func TestWhatIsNotForTheUpstreamIsRefused(t *testing.T) {
	r := before(t, nil, proxy.Config{URL: "http://127.0.0.1:5000"})
	for request, want := range map[string]int{
		"CONNECT other.test:443 HTTP/1.1\r\nHost: other.test:443\r\n\r\n":            405,
		"GET http://other.test/ HTTP/1.1\r\nHost: localhost\r\n\r\n":                 403,
		"GET http://127.0.0.1:1/ HTTP/1.1\r\nHost: localhost\r\n\r\n":                403,
		"GET / HTTP/1.1\r\nHost: other.test\r\n\r\n":                                 403,
		"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nhalf":        400,
		"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999999\r\n\r\nx": 413,
	} {
		assert.Equal(t, want, r.raw(request), request)
	}
	assert.Empty(t, r.addresses())
}

func TestAPathIsNotEscapedAnew(t *testing.T) {
	saw := make(chan string, 1)
	r := start(t, func(_ http.ResponseWriter, r *http.Request) { saw <- r.RequestURI })
	r.raw("POST /a|b/é%2f HTTP/1.1\r\nHost: localhost\r\n\r\n")
	assert.Equal(t, "/a|b/é%2f", <-saw)
}

func TestAnUpstreamThatIsDownSpendsNoFaultAndLeavesNoVerdict(t *testing.T) {
	r := before(t, nil, proxy.Config{URL: "http://api.localhost:5000"})
	r.arm(fault.Spec{Operation: "POST /a", Kind: fault.DropAfter})

	got := r.send("POST /a", "")

	<-r.failed
	assert.Equal(t, 502, got.status)
	assert.Equal(t, []string{"localhost:5000"}, r.addresses())
	assert.Zero(t, r.Faults.List()[0].Hits)
	judged := verdict.Judge(r.Journal.Snapshot(), nil, nil)
	assert.Equal(t, verdict.Inconclusive, judged.Result)
	assert.Equal(t, []string{"the upstream api.localhost:5000 failed on POST /a: connection refused"}, judged.Reasons)
}

func TestAStreamThatBreaksOffDoesNotPassForWhole(t *testing.T) {
	r := start(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "start")
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	})

	got := r.send("GET /a", "")

	<-r.failed
	assert.ErrorIs(t, got.err, io.ErrUnexpectedEOF)
	assert.Contains(t, r.entries()[0].UpstreamFailure, "before its response was complete")
}

func TestTheJournalNeverGetsACredential(t *testing.T) {
	r := start(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", "/a/1?token=HUSH")
		w.Header().Set("Set-Cookie", "sid=HUSH-new-cookie")
		w.Header().Set("Content-Encoding", "gzip")
		fmt.Fprint(w, zipped(`{"id": "sk_live_HUSH12345678", "secret": "HUSH", "note": "HUSH-new-cookie `+r.Header.Get("X-Auth-Token")+`"}`))
	})

	got := r.send("POST /hooks/HUSH-in-a-header?api_key=HUSH", `{"password": "HUSH"}`, "Authorization", "HUSH HUSH", "X-Auth-Token", "HUSH-in-a-header")

	assert.Equal(t, "/a/1?token=HUSH", got.header.Get("Location"), "the client gets all")
	e := r.entries()[0]
	assert.NotContains(t, fmt.Sprintf("%+v %s %s %s", e, e.Operation.ID, e.Request.Body, e.Response.Body), "HUSH")
}
