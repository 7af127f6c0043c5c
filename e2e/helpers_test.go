package e2e_test

import (
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/resources/api"
)

// advance moves the default sandbox's clock.
func advance(c *rig.Client, by time.Duration) {
	c.T.Helper()
	server, _, _ := strings.Cut(c.Base, "/api/")
	admin := *c
	admin.HTTP = http.DefaultClient
	admin.Post(server+"/_onceplane/sandboxes/default/clock/advance", fmt.Sprintf(`{"seconds": %d}`, int(by.Seconds()))).Is(http.StatusOK)
}

// slowCloud is a server whose operations end only at a finish.
func slowCloud(t *testing.T) *rig.Client { return rig.Serve(t, "--operation-delay=1h").Client() }

func finish(c *rig.Client) { advance(c, time.Hour) }

// ready creates a resource in a slow cloud, and returns its path.
func ready(c *rig.Client, collection, body string) string {
	c.T.Helper()
	path := collection + "/" + c.Create(collection, body)
	finish(c)
	return path
}

func statusOf(c *rig.Client, path string) string {
	c.T.Helper()
	return rig.Read[api.Resource](c, path).Status
}

func eachDatabase(t *testing.T, test func(*testing.T, *rig.Client)) {
	t.Run("default", func(t *testing.T) { test(t, rig.Serve(t).Client()) })
	t.Run("file", func(t *testing.T) { test(t, rig.Serve(t, "--db", filepath.Join(t.TempDir(), "cloud.db")).Client()) })
}

// together sends n requests at the same moment.
func together(t *testing.T, n int, send func(i int) (*rig.Answer, error)) []*rig.Answer {
	answers, errs := make([]*rig.Answer, n), make([]error, n)
	rig.Together(n, func(i int) { answers[i], errs[i] = send(i) })
	for _, err := range errs {
		require.NoError(t, err)
	}
	return answers
}

func statuses(answers []*rig.Answer) map[int]int {
	counts := map[int]int{}
	for _, answer := range answers {
		counts[answer.Status]++
	}
	return counts
}

func dial(t *testing.T, server *rig.Server) net.Conn {
	conn, err := net.Dial("tcp", strings.TrimPrefix(server.URL, "http://"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	return conn
}

// rawPost is the head of a request that creates a volume.
func rawPost(key string, length int, moreHeaders string) string {
	return fmt.Sprintf("POST /api/v1/scopes/demo/volume/volumes HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer pc_local\r\n"+
		"Content-Type: application/json\r\nIdempotency-Key: %s\r\nContent-Length: %d\r\n%s\r\n", key, length, moreHeaders)
}
