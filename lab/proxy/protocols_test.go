package proxy_test

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"hash/crc32"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
)

func ownOrigin(r *http.Request) string {
	return "http://" + r.Context().Value(http.LocalAddrContextKey).(net.Addr).String()
}

func gzipped(text string) []byte {
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	_, _ = io.WriteString(w, text) // a Buffer cannot fail
	_ = w.Close()
	return compressed.Bytes()
}

func (r *rig) finished(count int) []journal.Entry {
	return r.await(func(all []journal.Entry) bool { return len(all) == count && !all[count-1].Working })
}

func TestLinksInABodyComeBackThroughTheProxy(t *testing.T) {
	var upstream string
	document := func(origin, padding string) string {
		escaped := strings.ReplaceAll(origin, "/", `\/`)
		return fmt.Sprintf(`{"pad": "%s", "next": "%s/a", "root": "%[2]s", "php": "%s\/b", "other": "%s0/c"}`, padding, origin, escaped, upstream)
	}
	long := strings.Repeat("h", 2<<20)
	r := start(t, func(w http.ResponseWriter, r *http.Request) {
		upstream = ownOrigin(r)
		body := []byte(document(upstream, ""))
		w.Header().Set("Content-Type", "application/json")
		switch r.URL.Path {
		case "/gzip":
			body = gzipped(string(body))
			w.Header().Set("Content-Encoding", "gzip")
		case "/long":
			body = []byte(document(upstream, long))
		case "/file":
			w.Header().Set("Content-Disposition", "attachment")
		case "/bytewise":
			for _, b := range body {
				_, _ = w.Write([]byte{b})
				w.(http.Flusher).Flush()
			}
			return
		}
		w.Header().Set("Content-Length", fmt.Sprint(len(body)))
		w.Header().Set("X-Amz-Crc32", fmt.Sprint(crc32.ChecksumIEEE(body)))
		_, _ = w.Write(body)
	})

	for _, path := range []string{"/plain", "/gzip"} {
		got := r.send("GET "+path, "")
		assert.Equal(t, document(r.Origin, ""), got.body)
		assert.Equal(t, fmt.Sprint(crc32.ChecksumIEEE([]byte(got.body))), got.header.Get("X-Amz-Crc32"))
		assert.Empty(t, got.header.Get("Content-Encoding"))
	}
	assert.Equal(t, document(r.Origin, ""), r.send("GET /bytewise", "").body)
	assert.Equal(t, document(upstream, ""), r.send("GET /file", "").body)
	got := r.send("GET /long", "")
	require.NoError(t, got.err)
	assert.Equal(t, document(r.Origin, "LONG"), strings.Replace(got.body, long, "LONG", 1))
	assert.Empty(t, got.header.Get("X-Amz-Crc32"))
}

func TestAFailureInASuccessIsNotCommitted(t *testing.T) {
	r := start(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"errors": [{"message": "busy"}]}`) })

	r.send("POST /graphql", `{"query": "mutation { pay }"}`)

	e := r.finished(1)[0]
	assert.True(t, e.Failed)
	assert.False(t, e.Committed)
	assert.False(t, e.Succeeded())
}

func TestAPostThatSoundsLikeAReadAndCreatesIsAWrite(t *testing.T) {
	r := start(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusCreated) })

	r.send("POST /search-indexes", "{}", "Idempotency-Key", "k")

	e := r.finished(1)[0]
	assert.True(t, e.Committed)
	assert.Equal(t, journal.ClassOptional, e.Operation.Class)
	assert.Equal(t, "k", e.Key)
}

const toolCall = `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "pay"}}`

// streamingTool tells of its progress, and answers once it may.
func streamingTool(mayAnswer <-chan struct{}, answer string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, `data: {"jsonrpc": "2.0", "method": "notifications/progress"}`+"\n\n")
		w.(http.Flusher).Flush()
		<-mayAnswer
		fmt.Fprintf(w, `data: {"jsonrpc": "2.0", "id": 1, %s}`+"\n\n", answer)
	}
}

func TestProgressReachesTheClientAndALateErrorIsNoted(t *testing.T) {
	mayAnswer := make(chan struct{})
	r := start(t, streamingTool(mayAnswer, `"error": {"code": 1}`))

	response, err := r.open("POST /mcp", strings.NewReader(toolCall))
	require.NoError(t, err)
	defer response.Body.Close()
	first, err := bufio.NewReader(response.Body).ReadString('\n')
	close(mayAnswer)

	require.NoError(t, err)
	assert.Contains(t, first, "notifications/progress")
	entries := r.await(func(all []journal.Entry) bool { return all[0].Failed })
	assert.False(t, entries[0].Committed)
}

func TestAFaultWaitsForTheAnswerInAStream(t *testing.T) {
	mayAnswer := make(chan struct{})
	// The answer is too far in to come with the first read.
	padded := `"pad": "` + strings.Repeat("x", 5000) + `", "result": {"structuredContent": {"id": "t1"}}`
	r := start(t, streamingTool(mayAnswer, padded))
	r.arm(fault.Spec{Operation: "tools/call pay", Kind: fault.DropAfter})
	close(mayAnswer)

	require.Error(t, r.send("POST /mcp", toolCall).err)

	assert.Equal(t, "t1", r.finished(1)[0].ReturnedID)
}
