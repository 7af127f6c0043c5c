//go:build linux

package durability_test

import (
	"fmt"
	"net"
	"net/http"
	"runtime"
	"runtime/pprof"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane"
	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/admin"
	"github.com/onceplane/onceplane/internal/testenv"
)

// The server runs in this process, to be counted, so the test is not parallel.
func TestTenTimesTheLoadLeavesNoGoroutineAndNoMemoryBehind(t *testing.T) {
	for name, database := range map[string]func(*testing.T) string{
		"memory":   func(*testing.T) string { return "" },
		"file":     func(t *testing.T) string { return strings.TrimPrefix(inFile(t), "--db=") },
		"postgres": func(t *testing.T) string { return testenv.Postgres(t) },
	} {
		t.Run(name, func(t *testing.T) {
			url := database(t)
			without := runtime.NumGoroutine()
			server, err := onceplane.New(onceplane.Config{Addr: "127.0.0.1:0", DB: url})
			require.NoError(t, err)
			defer server.Close()
			// The pool of connections to PostgreSQL has a cleaner once it has been used.
			idle := runtime.NumGoroutine() + 1

			rig.Together(80, func(int) { work(t, server.URL()) }) // opens all of that pool, which takes a mebibyte itself
			var heaps []int64
			for _, clients := range []int{16, 160} {
				rig.Together(clients, func(int) { work(t, server.URL()) })
				awaitGoroutines(t, idle)
				heaps = append(heaps, heap())
			}
			t.Logf("heap after the usual load %d KiB, after ten times it %d KiB", heaps[0]>>10, heaps[1]>>10)
			// The clients send 8 KiB each, three times over, so keeping their requests would show.
			assert.Less(t, heaps[1]-heaps[0], int64(mebibyte))

			require.NoError(t, server.Close())
			awaitGoroutines(t, without)
		})
	}
}

// work is one client in a sandbox of its own. It loses an answer, has a request held until the sandbox
// goes, and hangs up in the middle of another.
func work(t *testing.T, url string) {
	transport := &http.Transport{DisableKeepAlives: true}
	c := &rig.Client{T: t, HTTP: &http.Client{Transport: transport}}
	send := func(method, path, body string, options ...rig.Option) *rig.Answer {
		answer, err := c.Try(method, path, body, options...)
		if !assert.NoError(t, err) || !assert.Less(t, answer.Status, 300, "%s", answer.Body) {
			runtime.Goexit()
		}
		return answer
	}
	sandbox := rig.As[admin.Sandbox](send(http.MethodPost, url+"/_onceplane/sandboxes", ""))
	lab := url + "/_onceplane/sandboxes/" + sandbox.ID
	c.Base, c.Token = url+"/api/v1/scopes/"+sandbox.ProjectID, sandbox.Token
	body := aVolume("data") + strings.Repeat(" ", 8<<10)

	send(http.MethodPost, lab+"/faults", `{"operation": "createVolume", "kind": "drop_after"}`)
	_, err := c.Try(http.MethodPost, volumes, body, rig.Key("lost"))
	assert.Error(t, err)
	send(http.MethodPost, volumes, body, rig.Key("lost"))
	send(http.MethodGet, volumes, "")

	send(http.MethodPost, lab+"/faults", `{"operation": "createVolume", "kind": "error_during", "delay_ms": 300000}`)
	_, err = c.Try(http.MethodPost, volumes, body, rig.Key("held"))
	assert.NoError(t, err)

	if conn, err := net.Dial("tcp", strings.TrimPrefix(url, "http://")); assert.NoError(t, err) {
		_, _ = fmt.Fprint(conn, head, "Content-Length: 100\r\n\r\n{")
		_ = conn.Close()
	}
	send(http.MethodDelete, lab, "")
}

func awaitGoroutines(t *testing.T, most int) {
	t.Helper()
	// Eventually runs the condition in one more.
	if !assert.Eventually(t, func() bool { return runtime.NumGoroutine() <= most+1 }, time.Minute, 10*time.Millisecond) {
		_ = pprof.Lookup("goroutine").WriteTo(t.Output(), 1)
		t.FailNow()
	}
}

func heap() int64 {
	runtime.GC()
	runtime.GC() // a sync.Pool takes two
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
