package server_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/inflight"
)

// fillTheProcess takes all the room for bytes in flight, and every place to wait for it, until the test ends.
func fillTheProcess(t *testing.T) {
	const fit, mayWait = 2, 256
	refused := make(chan struct{})
	holder := inflight.Handler(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if inflight.Take(r.Context(), inflight.Limit/fit) != nil && r.Context().Err() == nil {
			refused <- struct{}{}
		}
		<-r.Context().Done()
	}))
	var holders sync.WaitGroup
	t.Cleanup(holders.Wait)
	for range fit + mayWait + 1 {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil)
		holders.Go(func() { holder.ServeHTTP(httptest.NewRecorder(), request) })
	}
	<-refused
}

func TestWithNoRoomLargeRequestsAreRefusedEverywhereAndSmallOnesPass(t *testing.T) {
	large := "id=" + strings.Repeat("a", 100_000)
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, err := io.WriteString(zipper, large)
	require.NoError(t, err)
	require.NoError(t, zipper.Close())
	upload := "--b\r\nContent-Disposition: form-data; name=\"state\"; filename=\"s.json\"\r\n\r\n" + large + "\r\n--b--\r\n"

	proxied := serve(t, withUpstream(t, func(http.ResponseWriter, *http.Request) {}))
	mocked := serve(t, withMock(t))
	own := mocked.URL()
	send := func(method, url, body string, headers ...string) int {
		return sendForm(t, method, url, strings.NewReader(body), headers...)
	}
	require.Equal(t, 201, send("POST", mocked.APIURL()+"/orders", "ClientToken=a&Note="+large))

	fillTheProcess(t)

	for _, url := range []string{proxied.APIURL(), mocked.APIURL() + "/orders", own + "/api/v1/scopes/demo/volume/volumes", own} {
		assert.Equal(t, 503, send("POST", url, large), url)
		assert.Equal(t, 503, send("POST", url, zipped.String(), "Content-Encoding", "gzip"), url)
	}
	assert.Equal(t, 503, send("PUT", own+"/_onceplane/sandboxes/default/state", large))
	assert.Equal(t, 503, send("GET", own+"/_onceplane/sandboxes/default/state", ""))
	assert.Equal(t, 503, send("POST", own+"/_onceplane/sandboxes", `{"from": "default"}`, "Content-Type", "application/json"))
	assert.Equal(t, 503, send("GET", own+"/console/default/save", ""))
	assert.Equal(t, 503, send("POST", own+"/console/default/load", upload, "Content-Type", "multipart/form-data; boundary=b"))

	assert.Equal(t, 200, send("GET", own+"/_onceplane/health", ""))
	assert.Equal(t, 200, send("POST", proxied.APIURL(), "id=1"))
	assert.Equal(t, 201, send("POST", mocked.APIURL()+"/orders", "id=1"))
}
