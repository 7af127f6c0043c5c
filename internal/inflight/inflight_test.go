package inflight_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/inflight"
)

const mebibyte = 1 << 20

type answer struct {
	status           int
	retryAfter, body string
}

func answerOn(t *testing.T, conn net.Conn) answer {
	defer conn.Close()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return answer{response.StatusCode, response.Header.Get("Retry-After"), string(body)}
}

// failed answers the error, if there is one.
func failed(w http.ResponseWriter, err error) bool {
	if err != nil {
		w.Header().Set("Content-Length", fmt.Sprint(len(err.Error())))
		w.WriteHeader(http.StatusServiceUnavailable)
		_, _ = io.WriteString(w, err.Error())
	}
	return err != nil
}

func readBody(w http.ResponseWriter, r *http.Request) {
	_, err := io.Copy(io.Discard, inflight.Body(r, mebibyte))
	failed(w, err)
}

// upload is a request that stops after so many bytes of its body.
func upload(length, sent int) string {
	return fmt.Sprintf("POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", length, strings.Repeat("a", sent))
}

func TestWorkThatDoesNotFitWaitsItsTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var running atomic.Int32
		ask := servePipes(t, func(w http.ResponseWriter, r *http.Request) {
			if failed(w, inflight.Take(r.Context(), 10*inflight.Limit)) {
				return
			}
			assert.EqualValues(t, 1, running.Add(1))
			time.Sleep(2 * time.Second)
			running.Add(-1)
		})
		var clients []net.Conn
		for range 8 {
			clients = append(clients, ask())
		}
		for _, client := range clients {
			assert.Equal(t, 200, answerOn(t, client).status)
		}
	})
}

func TestAWaitEndsInARefusalThatNamesTheLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		done := make(chan struct{})
		defer close(done)
		dial := listen(t, func(w http.ResponseWriter, r *http.Request) {
			take := inflight.Take
			if r.URL.Path == "/try" {
				take = inflight.TryTake
			}
			if !failed(w, take(r.Context(), inflight.Limit)) {
				<-done
			}
		})
		send(dial(), get("/try"))
		began := time.Now()

		assert.Equal(t, 503, answerOn(t, send(dial(), get("/try"))).status)
		assert.Zero(t, time.Since(began))

		got := answerOn(t, send(dial(), get("/")))
		assert.Equal(t, 30*time.Second, time.Since(began))
		assert.Equal(t, "1", got.retryAfter)
		assert.Contains(t, got.body, "limit of 128 MiB in flight")
	})
}

func TestRequestsThatAllHoldSomeAndWantMoreDoNotDeadlock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ask := servePipes(t, func(w http.ResponseWriter, r *http.Request) {
			assert.NoError(t, inflight.Take(r.Context(), inflight.Limit/4))
			time.Sleep(time.Second)
			failed(w, inflight.Take(r.Context(), inflight.Limit/2))
		})
		began := time.Now()
		for _, client := range []net.Conn{ask(), ask(), ask(), ask()} {
			assert.Equal(t, 200, answerOn(t, client).status)
		}
		assert.Equal(t, time.Second, time.Since(began))
	})
}

func TestPausedUploadsAreBoundedAndHoldUpNoSmallRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const fit, mayWait = inflight.Limit / (4 * mebibyte), 256
		dial := listen(t, readBody)
		paused := upload(mebibyte, 64<<10)
		for range fit + mayWait {
			defer send(dial(), paused).Close()
		}
		began := time.Now()

		assert.Equal(t, 503, answerOn(t, send(dial(), paused)).status)
		assert.Equal(t, 200, answerOn(t, send(dial(), upload(32<<10, 32<<10))).status)
		chunked := "POST / HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n"
		assert.Equal(t, 200, answerOn(t, send(dial(), chunked)).status)
		assert.Zero(t, time.Since(began))
	})
}

func TestAnUploadThatOnlyDripsGivesWayButOnlyToOneThatWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dial := listen(t, readBody)
		var slow []net.Conn
		for range inflight.Limit / (4 * mebibyte) {
			slow = append(slow, send(dial(), upload(mebibyte, 64<<10)))
		}
		for range 20 {
			time.Sleep(time.Second)
			for _, conn := range slow {
				_, err := io.WriteString(conn, "a")
				require.NoError(t, err)
			}
		}
		synctest.Wait()
		began := time.Now()

		assert.Equal(t, 200, answerOn(t, send(dial(), upload(mebibyte, mebibyte))).status)

		assert.Zero(t, time.Since(began))
		for _, conn := range slow {
			assert.Contains(t, answerOn(t, conn).body, "128 MiB")
		}
	})
}

func TestAClientThatReadsSlowlyKeepsItsResponseAndOneThatStopsLosesIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		export := make([]byte, 4*mebibyte)
		ask := servePipes(t, func(w http.ResponseWriter, r *http.Request) {
			if !failed(w, inflight.Take(r.Context(), inflight.Limit)) {
				w.Header().Set("Content-Length", fmt.Sprint(len(export)))
				_, _ = w.Write(export)
			}
		})
		slow, stopped, last := ask(), ask(), ask()

		for range 4 {
			time.Sleep(3 * time.Second)
			_, err := io.CopyN(io.Discard, slow, mebibyte)
			require.NoError(t, err)
		}
		require.NoError(t, slow.Close())

		assert.Len(t, answerOn(t, last).body, len(export))
		_, err := bodySize(stopped)
		assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
	})
}
