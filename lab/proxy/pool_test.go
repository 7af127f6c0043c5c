package proxy_test

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/proxy"
	"github.com/onceplane/onceplane/lab/verdict"
)

// pooling returns a port that keeps connections, once it has seen one stay open.
func pooling(t *testing.T, handler http.HandlerFunc) *rig {
	server, closed := httptest.NewUnstartedServer(handler), make(chan struct{})
	noteClosed := sync.OnceFunc(func() { close(closed) })
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateClosed {
			noteClosed()
		}
	}
	server.Start()
	t.Cleanup(server.Close)
	r := listen(t, server.Listener, proxy.Config{URL: server.URL}, false)
	require.Equal(t, 200, r.send("GET /first", "").status)
	<-closed
	return r
}

func TestAUsedConnectionThatFailsIsTheUpstreamsFailureAndNothingIsResent(t *testing.T) {
	for _, request := range []string{"GET /a", "POST /a"} {
		var (
			served atomic.Int32
			used   sync.Map
		)
		r := pooling(t, func(_ http.ResponseWriter, r *http.Request) {
			served.Add(1)
			if _, again := used.LoadOrStore(r.RemoteAddr, true); again {
				panic(http.ErrAbortHandler)
			}
		})
		sent := 2
		for ; r.send(request, "", "Idempotency-Key", "k").status == 200; sent++ {
			require.Less(t, sent, 100, "no connection was used again")
		}
		assert.EqualValues(t, sent, served.Load())
		for range 20 {
			assert.Equal(t, 200, r.send(request, "", "Idempotency-Key", "k").status, "from now on each has a new connection")
		}
		judged := verdict.Judge(r.Journal.Snapshot(), nil, nil)
		assert.Equal(t, verdict.Inconclusive, judged.Result)
		assert.Contains(t, judged.Reasons[0], "the upstream")
	}
}

func TestAnUpstreamThatClosesWithoutSayingSoFailsNoRequest(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		conn, _, err := http.NewResponseController(w).Hijack()
		if assert.NoError(t, err) {
			_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n")
			_ = conn.Close()
		}
	}))
	t.Cleanup(server.Close)
	r := listen(t, server.Listener, proxy.Config{URL: server.URL}, false)
	for range 100 {
		require.Equal(t, 200, r.send("POST /a", "").status)
	}
}
