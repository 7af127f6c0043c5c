package db_test

import (
	"errors"
	"io"
	"net"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/testenv"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
)

func TestASchemaThatIsNotOursOrIsTooNewOrIsMissingIsRefused(t *testing.T) {
	t.Parallel()
	foreign, newer := testenv.Postgres(t), testenv.Postgres(t)
	testenv.Exec(t, foreign, "CREATE TABLE theirs (a int)")
	open(t, db.Config{URL: newer})
	testenv.Exec(t, newer, "INSERT INTO onceplane_migrations (version_id, is_applied) VALUES (99, true)")
	for address, message := range map[string]string{
		foreign: "another program's tables",
		newer:   "format version is 99",
		strings.Replace(newer, "search_path=", "search_path=missing_", 1): "no schema in its search_path exists",
		"postgres://me:hunter2@localhost:port/a":                          "is malformed",
	} {
		_, err := db.Open(t.Context(), db.Config{URL: address})
		require.ErrorContains(t, err, message)
		assert.NotContains(t, err.Error(), "hunter2")
	}
	testenv.Exec(t, foreign, "CREATE TABLE onceplane_migrations ()") // so it was not there
}

func TestAReplicaThatStallsInAWriteLosesItsLockAndCommitsNothing(t *testing.T) {
	t.Parallel()
	cfg := db.Config{URL: testenv.Postgres(t), Patience: time.Minute}
	stalled, healthy := open(t, cfg), open(t, cfg)
	finish := stalled.hold("stalled")
	require.NoError(t, healthy.add("healthy"))
	require.ErrorIs(t, finish(), refusal.ErrStorage)

	require.NoError(t, stalled.add("resumed"))
	assert.Equal(t, []string{"healthy", "resumed"}, healthy.notes())
}

func TestWritersThatWaitForOneSandboxLeaveThePoolToTheOthers(t *testing.T) {
	t.Parallel()
	s := open(t, db.Config{URL: testenv.Postgres(t), Patience: time.Minute})
	other := s.in("other")
	finish := s.hold("first")
	queued := make(chan []error)
	go func() { queued <- together(64, func(int) error { return s.add("queued") }) }()
	for range 10 {
		require.NoError(t, other.add("free"))
	}
	// Had they taken the pool, only the end of the first writer's session would have freed it.
	require.NoError(t, finish())
	assert.NoError(t, errors.Join(<-queued...))
}

func TestConnectionsThatTheServerHasEndedCostNoFailure(t *testing.T) {
	t.Parallel()
	address := testenv.Postgres(t)
	_, name, _ := strings.Cut(address, "search_path=")
	name, _, _ = strings.Cut(name, "&")
	s := open(t, db.Config{URL: address + "&application_name=" + name})
	for _, use := range []func() error{
		func() error { return s.add("note") },
		func() error { _, err := s.Sandbox(store.DefaultSandbox); return err },
	} {
		var inside sync.WaitGroup
		inside.Add(8)
		require.NoError(t, errors.Join(together(8, func(int) error {
			return s.Read(s.sandbox, func(*db.Tx) error { inside.Done(); inside.Wait(); return nil })
		})...))
		testenv.Exec(t, address, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = '"+name+"'")
		require.NoError(t, use())
	}
	assert.Len(t, s.notes(), 1)
}

func TestADatabaseThatHangsFailsItsCallersAndIsUsedAgainWhenItAnswers(t *testing.T) {
	t.Parallel()
	var hung atomic.Bool
	s := open(t, db.Config{URL: relay(t, testenv.Postgres(t), &hung), Patience: 3 * time.Second})
	finish := s.hold("unanswered")
	hung.Store(true)
	for _, err := range together(40, func(i int) error {
		if i == 0 {
			return finish()
		}
		if i%2 == 0 {
			return s.add("refused")
		}
		_, err := s.Sandbox(store.DefaultSandbox)
		return err
	}) {
		require.ErrorIs(t, err, refusal.ErrStorage)
	}
	hung.Store(false)
	require.Eventually(t, func() bool { _, err := s.SandboxIDs(); return err == nil }, time.Minute, time.Millisecond)
	assert.Empty(t, s.notes())
}

// relay stands before a server, and swallows what clients send while hung is set.
func relay(t *testing.T, server string, hung *atomic.Bool) string {
	address, err := url.Parse(server)
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	target := address.Host
	pass := func(client net.Conn) {
		defer client.Close()
		upstream, err := net.Dial("tcp", target)
		if err != nil {
			return
		}
		defer upstream.Close()
		go func() { _, _ = io.Copy(client, upstream); _ = client.Close() }()
		for buffer := make([]byte, 4096); err == nil; {
			var n int
			if n, err = client.Read(buffer); err == nil && !hung.Load() {
				_, err = upstream.Write(buffer[:n])
			}
		}
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go pass(client)
		}
	}()
	address.Host = listener.Addr().String()
	return address.String()
}
