package inflight_test

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/inflight"
)

// pipes is a listener whose connections hold no byte that has not been read, and whose deadlines follow the
// clock of synctest.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if conn, ok := <-p; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (p pipes) Close() error   { close(p); return nil }
func (p pipes) Addr() net.Addr { return &net.TCPAddr{} }

func listen(t *testing.T, handler http.HandlerFunc) (dial func() net.Conn) {
	listener := make(pipes)
	server := &http.Server{ReadHeaderTimeout: time.Second, Handler: inflight.IsolatedHandler(handler)}
	server.Protocols = new(http.Protocols)
	server.Protocols.SetHTTP1(true)
	server.Protocols.SetUnencryptedHTTP2(true)
	go server.Serve(listener) //nolint:errcheck // it ends with Close
	t.Cleanup(func() {
		_ = server.Close()
		time.Sleep(time.Minute) // on the clock of synctest, for the handlers to end
	})
	return func() net.Conn {
		client, served := net.Pipe()
		listener <- served
		return client
	}
}

// send returns once the handler has got as far as it can.
func send(conn net.Conn, request string) net.Conn {
	go io.WriteString(conn, request) //nolint:errcheck // the server may not take it all
	synctest.Wait()
	return conn
}

func get(path string) string { return "GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n" }

func servePipes(t *testing.T, handler http.HandlerFunc) (ask func() net.Conn) {
	dial := listen(t, handler)
	return func() net.Conn { return send(dial(), get("/")) }
}

func bodySize(conn net.Conn) (int64, error) {
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	return io.Copy(io.Discard, response.Body)
}

func TestAnAnswerThatIsNotReadIsGivenUpAfterAMinute(t *testing.T) {
	for _, size := range []int{0, 100, 1 << 20} {
		synctest.Test(t, func(t *testing.T) {
			ask := servePipes(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, size)) })
			late, tooLate := ask(), ask()

			time.Sleep(59 * time.Second)
			read, err := bodySize(late)
			require.NoError(t, err)
			assert.EqualValues(t, size, read)

			time.Sleep(2 * time.Second)
			_, err = bodySize(tooLate)
			require.ErrorIs(t, err, io.ErrUnexpectedEOF)
		})
	}
}

func TestAHandlerMayWaitAndStreamForAsLongAsItLikes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		part := make([]byte, 1<<20)
		ask := servePipes(t, func(w http.ResponseWriter, _ *http.Request) {
			for range 200 {
				time.Sleep(5 * time.Minute)
				_, _ = w.Write(part)
				time.Sleep(5 * time.Minute)
				w.(http.Flusher).Flush()
			}
			time.Sleep(5 * time.Minute)
		})

		read, err := bodySize(ask())

		require.NoError(t, err)
		assert.EqualValues(t, 200<<20, read)
	})
}

func TestAHijackedConnectionHasNoDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		taken := make(chan net.Conn, 1)
		client := servePipes(t, func(w http.ResponseWriter, _ *http.Request) {
			conn, _, err := http.NewResponseController(w).Hijack()
			assert.NoError(t, err)
			taken <- conn
		})()
		go io.Copy(io.Discard, client) //nolint:errcheck // it ends with Close
		conn := <-taken
		defer conn.Close()

		time.Sleep(time.Hour)
		_, err := io.WriteString(conn, "still here")
		require.NoError(t, err)
	})
}

func TestPastTheLimitOnUnsentAnswersTheOldestAreCutOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var (
			answer  = make([]byte, 16<<20)
			cutOff  atomic.Int32
			readers []net.Conn
		)
		ask := servePipes(t, func(w http.ResponseWriter, _ *http.Request) {
			if _, err := w.Write(answer); os.IsTimeout(err) {
				cutOff.Add(1)
			}
		})
		for range 11 {
			readers = append(readers, ask())
		}
		assert.EqualValues(t, 3, cutOff.Load(), "eight fit")

		for i, reader := range readers {
			_, err := bodySize(reader)
			assert.Equal(t, i >= 3, err == nil, "reader %d: %v", i, err)
		}
		for range 8 {
			ask()
		}
		assert.EqualValues(t, 3, cutOff.Load(), "what was sent no longer counts")
	})
}

func TestAnHTTP2StreamMayPauseForAsLongAsItLikes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dial := listen(t, func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, "early ")
			w.(http.Flusher).Flush()
			time.Sleep(5 * time.Minute)
			_, _ = io.WriteString(w, "late")
		})
		transport := &http.Transport{Protocols: new(http.Protocols)}
		transport.Protocols.SetUnencryptedHTTP2(true)
		transport.DialContext = func(context.Context, string, string) (net.Conn, error) { return dial(), nil }
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://api.test/", nil)
		require.NoError(t, err)

		response, err := transport.RoundTrip(request)
		require.NoError(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)

		require.NoError(t, err)
		assert.Equal(t, "early late", string(body))
	})
}
