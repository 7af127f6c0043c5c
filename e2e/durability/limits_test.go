//go:build linux

package durability_test

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/testenv"
)

const mebibyte = 1 << 20

// serveCapped starts a server that dies if its memory grows by more than 512 MiB, which allows for threads'
// stacks. At the end it must never have had more than the given MiB resident.
func serveCapped(t *testing.T, resident uint64, flags ...string) *rig.Server {
	server := rig.Serve(t, flags...)
	if rig.Race {
		return server // most of its memory is the detector's
	}
	setLimit(t, server, unix.RLIMIT_DATA, memory(t, server, "VmData")+512*mebibyte)
	t.Cleanup(func() {
		peak := memory(t, server, "VmHWM") / mebibyte
		t.Logf("at most %d MiB resident", peak)
		assert.Less(t, peak, resident)
	})
	return server
}

func memory(t *testing.T, server *rig.Server, field string) (size uint64) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.Cmd.Process.Pid))
	require.NoError(t, err)
	_, value, _ := strings.Cut(string(status), field+":")
	_, err = fmt.Sscan(value, &size)
	require.NoError(t, err, "the server has died: %.2000s", server.Log())
	return size << 10
}

// bomb is 900 MiB of spaces in under 1 MiB, as a row of gzip members.
func bomb(t *testing.T) string {
	var member bytes.Buffer
	writer := gzip.NewWriter(&member)
	_, err := writer.Write(bytes.Repeat([]byte(" "), 9*mebibyte))
	require.NoError(t, errors.Join(err, writer.Close()))
	require.Less(t, 100*member.Len(), mebibyte)
	return strings.Repeat(member.String(), 100)
}

// members fills most of a body with copies of a pattern, in which %x counts up.
func members(pattern string) string {
	var text strings.Builder
	for i := 0; text.Len() < mebibyte-1000; i++ {
		text.WriteString(strings.ReplaceAll(pattern, "%x", fmt.Sprintf("%x", i)) + ",")
	}
	return strings.TrimSuffix(text.String(), ",")
}

func TestTheWorstInputForEachLimitIsRefusedByNameInLittleMemory(t *testing.T) {
	t.Parallel()
	c := serveCapped(t, 250).Client()
	long, plain := strings.Repeat("a", mebibyte-1000), func(*http.Request) {}
	for name, bad := range map[string]struct {
		path, body string
		option     rig.Option
		status     int
		says       string
	}{
		"a gzip bomb":        {volumes, bomb(t), rig.Header("Content-Encoding", "gzip"), 413, "1.0 MiB"},
		"only brackets":      {volumes, strings.Repeat("[", mebibyte), plain, 400, "64 levels"},
		"a long key":         {volumes, aVolume("a"), rig.Key(long), 400, "255"},
		"a long name":        {volumes, aVolume(long), plain, 422, "255"},
		"a long field name":  {volumes, `{"` + long + `": 1}`, plain, 422, "not a known field"},
		"a long number":      {volumes, `{"name": "a", "size_gb": ` + strings.Repeat("9", len(long)) + `}`, plain, 400, "size_gb"},
		"a huge size":        {volumes, `{"name": "a", "size_gb": 1e300}`, plain, 422, "size_gb"},
		"only tags":          {volumes, `{"name": "a", "size_gb": 1, "tags": {` + members(`"%x":""`) + `}}`, plain, 422, "tags"},
		"only wrong tags":    {volumes, `{"name": "a", "size_gb": 1, "tags": {` + members(`"%x":0`) + `}}`, plain, 422, "tags"},
		"only unknown":       {volumes, `{` + members(`"%x":0`) + `}`, plain, 422, "0"},
		"only wrong items":   {"/compute/instances", `{"name": "a", "security_group_ids": [` + members(`0`) + `]}`, plain, 422, "security_group_ids"},
		"only empty objects": {"/network/load-balancers", `{"listeners": [` + members(`{}`) + `]}`, plain, 422, "listeners"},
	} {
		answer := c.Post(bad.path, bad.body, rig.NewKey(), bad.option)

		assert.Equal(t, bad.status, answer.Status, name)
		assert.Contains(t, rig.As[refusal.Problem](answer).Detail, bad.says, name)
		assert.Less(t, len(answer.Body), 32<<10, "%s: the answer repeats too much", name)
	}
	assert.Zero(t, c.Count("/operations"))
}

const head = "POST /api/v1/scopes/demo/volume/volumes HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer pc_local\r\n" +
	"Content-Type: application/json\r\nIdempotency-Key: data\r\n"

// begin sends the start of a request.
func begin(t *testing.T, server *rig.Server, text string) net.Conn {
	conn, err := net.Dial("tcp", strings.TrimPrefix(server.URL, "http://"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(3*time.Minute)))
	_, err = io.WriteString(conn, text)
	require.NoError(t, err)
	return conn
}

// flood sends a chunk until the server takes no more.
func flood(conn net.Conn, chunk string, every time.Duration) {
	for _, err := io.WriteString(conn, chunk); err == nil; _, err = io.WriteString(conn, chunk) {
		<-time.After(every)
	}
}

func answerOn(t *testing.T, conn net.Conn) string {
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(t, err)
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body) // the connection may be reset after it
	return response.Status + " " + string(body)
}

func TestARequestWithNoEndIsCutOffAtItsLimit(t *testing.T) {
	t.Parallel()
	server := serveCapped(t, 100)
	filler := strings.Repeat("a", 0x1000)
	for _, c := range []struct{ start, chunk, says string }{
		{head, "X-Filler: " + filler + "\r\n", "431"},
		{head + "Transfer-Encoding: chunked\r\n\r\n", "1000\r\n" + filler + "\r\n", "413"},
		{head + "Content-Length: 1000000000000\r\n\r\n", filler, "413"},
	} {
		conn := begin(t, server, c.start)
		go flood(conn, c.chunk, 0)
		assert.Contains(t, answerOn(t, conn), c.says)
	}
}

func TestSlowSendersHoldNoKeyAndLittleMemoryAndAreCutOff(t *testing.T) {
	t.Parallel()
	server := serveCapped(t, 100)
	inHeaders := begin(t, server, head)
	go flood(inHeaders, "X-Slow: yes\r\n", time.Second)
	var inBody net.Conn
	for range 200 {
		inBody = begin(t, server, head+"Content-Length: 1048576\r\n\r\n{")
	}
	go flood(inBody, " ", 700*time.Millisecond)

	mustCreate(server.Client(), "data").Is(http.StatusAccepted)
	_, err := io.ReadAll(inHeaders)
	require.NotErrorIs(t, err, os.ErrDeadlineExceeded)
	t.Run("in the body", func(t *testing.T) {
		testenv.Slow(t)
		assert.Contains(t, answerOn(t, inBody), "time limit of 60 seconds")
	})
}

func TestWritesFarPastMaxMemoryAreRefusedAndAllElseGoesOn(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	s := serveCapped(t, 150, "--db=", "--max-memory=4MiB").Sandbox("")
	var tags []string
	for i := range 50 {
		tags = append(tags, fmt.Sprintf(`"%0255d": "%0255d"`, i, i))
	}
	large := `{"name": "large", "size_gb": 1, "tags": {` + strings.Join(tags, ",") + `}}`
	first, last := mustCreate(s.Cloud, "first"), (*rig.Answer)(nil)
	for range 40 * mebibyte / len(large) {
		last = s.Cloud.Post(volumes, large, rig.NewKey())
	}

	assert.Contains(t, last.Problem(http.StatusServiceUnavailable, "UNAVAILABLE").Detail, "--max-memory (4.0 MiB)")
	assert.Less(t, s.Cloud.Count(volumes)*len(large), 4*mebibyte)
	assert.Equal(t, first.Body, mustCreate(s.Cloud, "first").Body)
	assert.Less(t, s.Admin.Post("/reset", "").Status, 300)
	s.Cloud.Create(volumes, large)
}
