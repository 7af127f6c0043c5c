package server_test

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane"
)

const ordersSpec = `
openapi: 3.0.3
info: {title: Orders, version: "1"}
paths:
  /orders:
    post:
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema: {type: object, properties: {id: {type: string}, ClientToken: {type: string}}}
      responses:
        "201":
          description: Made
          content: {application/json: {schema: {type: object, properties: {id: {type: string}}}}}
  /orders/{id}:
    get:
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: Found
          content: {application/json: {schema: {type: object, properties: {id: {type: string}}}}}
`

func serve(t *testing.T, cfg onceplane.Config) *onceplane.Server {
	running, err := onceplane.New(cfg)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, running.Close()) })
	return running
}

func withMock(t *testing.T) onceplane.Config {
	spec := filepath.Join(t.TempDir(), "orders.yaml")
	require.NoError(t, os.WriteFile(spec, []byte(ordersSpec), 0o600))
	return onceplane.Config{Spec: spec}
}

func withUpstream(t *testing.T, handler http.HandlerFunc) onceplane.Config {
	upstream := httptest.NewServer(handler)
	t.Cleanup(upstream.Close)
	return onceplane.Config{Upstream: upstream.URL}
}

// sendForm returns 0 if no response came. The headers are pairs.
func sendForm(t *testing.T, method, url string, body io.Reader, headers ...string) (status int) {
	request, err := http.NewRequestWithContext(t.Context(), method, url, body)
	if !assert.NoError(t, err) {
		return 0
	}
	request.Close = true
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

func TestAPageOfAnotherOriginCannotWrite(t *testing.T) {
	var reached atomic.Int32
	proxied := withUpstream(t, func(w http.ResponseWriter, _ *http.Request) {
		reached.Add(1)
		w.WriteHeader(http.StatusCreated)
	})
	proxied.Writes = []string{"GET /send"}
	from := func(origin, method, url string) int {
		return sendForm(t, method, url, strings.NewReader("a=b"), "Sec-Fetch-Site", "cross-site", "Origin", origin)
	}

	for _, cfg := range []onceplane.Config{proxied, withMock(t)} {
		orders := serve(t, cfg).APIURL() + "/orders"
		assert.Equal(t, 403, from("https://app.test", "POST", orders))
		assert.Equal(t, 201, from("http://localhost:3000", "POST", orders))

		cfg.CORSOrigins = []string{"https://app.test"}
		orders = serve(t, cfg).APIURL() + "/orders"
		assert.Equal(t, 201, from("https://app.test", "POST", orders))
		assert.Equal(t, 403, from("https://other.test", "POST", orders))
	}
	running := serve(t, proxied)
	assert.Equal(t, 403, from("", "GET", running.APIURL()+"/send"), "an image has no Origin")
	assert.EqualValues(t, 2, reached.Load())
	assert.Equal(t, 201, from("https://app.test", "OPTIONS", running.APIURL()+"/orders"), "a preflight is the upstream's")

	ros := running.URL() + "/?Action=CreateStack"
	assert.Equal(t, 403, from("", "GET", ros))
	assert.Equal(t, 403, from("https://app.test", "POST", ros))
	assert.Equal(t, 400, from("http://localhost:3000", "POST", ros), "it has no signature")
}

// closeInBackground returns once the port for the user's API takes no more connections.
func closeInBackground(t *testing.T, running *onceplane.Server) {
	go running.Close()
	for {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(running.APIURL(), "http://"))
		if err != nil {
			return
		}
		assert.NoError(t, conn.Close())
	}
}

func TestAProxiedWriteFinishesWhileTheServerStops(t *testing.T) {
	arrived := make(chan struct{})
	stopping := make(chan struct{})
	running := serve(t, withUpstream(t, func(w http.ResponseWriter, _ *http.Request) {
		close(arrived)
		<-stopping
		w.WriteHeader(http.StatusCreated)
	}))
	status := make(chan int)
	go func() { status <- sendForm(t, "POST", running.APIURL()+"/orders", nil) }()
	<-arrived

	closeInBackground(t, running)
	close(stopping)

	assert.Equal(t, 201, <-status)
}

// beginUpload returns once the handler has begun to read the body.
func beginUpload(t *testing.T, url, start string) (finish func() (status int)) {
	body, rest := io.Pipe()
	status := make(chan int)
	go func() { status <- sendForm(t, "POST", url, body, "Expect", "100-continue") }()
	_, err := io.WriteString(rest, start)
	require.NoError(t, err)
	_, err = io.WriteString(rest, "&")
	require.NoError(t, err)
	return func() int {
		assert.NoError(t, rest.Close())
		return <-status
	}
}

func TestAMockedWriteFinishesWhileTheServerStops(t *testing.T) {
	running := serve(t, withMock(t))
	finish := beginUpload(t, running.APIURL()+"/orders", "id=1")

	closeInBackground(t, running)

	assert.Equal(t, 201, finish())
}

func TestALargeUploadHasNoFileThatAKillCouldLeave(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there the file has a name until the system deletes it")
	}
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	running := serve(t, withUpstream(t, func(_ http.ResponseWriter, r *http.Request) {
		files, err := os.ReadDir(temp)
		assert.NoError(t, err)
		assert.Empty(t, files)
		size, _ := io.Copy(io.Discard, r.Body)
		assert.EqualValues(t, 2<<20, size)
	}))

	assert.Equal(t, 200, sendForm(t, "POST", running.APIURL()+"/files", strings.NewReader(strings.Repeat("a", 2<<20))))
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // pools are emptied by the second
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestAShortValueKeepsNoLongRequestInMemory(t *testing.T) {
	const requests = 10
	padding := strings.Repeat("a", 200_000)
	blank := strings.Repeat(" ", len(padding)) // the mock would store a field
	proxied := withUpstream(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Connection", "close") // this upstream shares the heap, and an idle connection keeps its last URL
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusCreated)
		fmt.Fprintf(w, `{"id": %q, "note": %q}`, rand.Text(), padding)
	})
	for name, c := range map[string]struct {
		cfg        onceplane.Config
		path, form string // NEW is another value each time
		status     int
	}{
		"a key":            {cfg: proxied, path: "/", form: "Action=CreateVpc&ClientToken=NEW&Pad=LONG"},
		"an action":        {cfg: proxied, path: "/", form: "Action=CreateNEW&Name=NEW&Pad=LONG"},
		"a target":         {cfg: proxied, path: "/", form: "Action=DeleteVpc&VpcId=NEW&Password=NEW&Pad=LONG"},
		"a long action":    {cfg: proxied, path: "/", form: "Action=CreateNEWLONG"},
		"a query":          {cfg: proxied, path: "/?Action=CreateNEW&ClientToken=NEW&Pad=LONG"},
		"a path":           {cfg: proxied, path: "/NEW?pad=LONG"},
		"a long path":      {cfg: proxied, path: "/LONG"},
		"the mock's form":  {cfg: withMock(t), path: "/orders", form: "id=NEW&ClientToken=NEW&BLANK"},
		"the mock's query": {cfg: withMock(t), path: "/orders?NEW=LONG", form: "id=NEW"},
		"an unknown route": {cfg: withMock(t), path: "/NEW?pad=LONG", status: http.StatusNotFound},
	} {
		t.Run(name, func(t *testing.T) {
			api := serve(t, c.cfg).APIURL()
			post := func() {
				fill := strings.NewReplacer("NEW", strings.ToLower(rand.Text()), "LONG", padding, "BLANK", blank).Replace
				status := sendForm(t, "POST", api+fill(c.path), strings.NewReader(fill(c.form)))
				require.Equal(t, cmp.Or(c.status, http.StatusCreated), status)
			}
			post()
			before := liveHeap()

			for range requests {
				post()
			}

			assert.Less(t, liveHeap()-before, int64(requests*len(padding)/3))
		})
	}
}
