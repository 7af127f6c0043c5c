//go:build linux

package durability_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

func setLimit(t *testing.T, server *rig.Server, resource int, most uint64) {
	var limit unix.Rlimit
	require.NoError(t, unix.Prlimit(server.Cmd.Process.Pid, resource, nil, &limit))
	limit.Cur = min(most, limit.Max)
	require.NoError(t, unix.Prlimit(server.Cmd.Process.Pid, resource, &limit, nil))
}

func TestAFullDiskGives503AndNoPartialEffectUntilThereIsRoom(t *testing.T) {
	t.Parallel()
	t.Run("a limit on file size", func(t *testing.T) {
		t.Parallel()
		server := rig.Serve(t, inFile(t), "--operation-delay=1h")
		setLimit(t, server, unix.RLIMIT_FSIZE, 1<<20)
		fillThenFree(t, server, func() { setLimit(t, server, unix.RLIMIT_FSIZE, unix.RLIM_INFINITY) })
	})
	t.Run("a small file system", func(t *testing.T) {
		t.Parallel()
		dir := t.TempDir()
		mounted := []string{"--map-root-user", "--mount", "sh", "-c",
			`mount -t tmpfs -o size=17m none "$0" && fallocate -l 16m "$0/ballast" && exec "$@"`, dir}
		if output, err := exec.CommandContext(t.Context(), "unshare", append(mounted, "true")...).CombinedOutput(); err != nil {
			t.Skipf("this user may not mount one: %v: %s", err, output)
		}
		serve := rig.Command(context.Background(), "serve", "--addr=127.0.0.1:0", "--operation-delay=1h", "--db="+filepath.Join(dir, "full.db"))
		cmd := exec.CommandContext(context.Background(), "unshare", slices.Concat(mounted, serve.Args)...)
		cmd.Env = serve.Env
		server := rig.Start(t, cmd)
		fillThenFree(t, server, func() { require.NoError(t, os.Remove(fmt.Sprintf("/proc/%d/root%s/ballast", cmd.Process.Pid, dir))) })
		assert.Contains(t, server.Log(), "disk is full")
	})
}

func fillThenFree(t *testing.T, server *rig.Server, free func()) {
	c := server.Client()
	first := mustCreate(c, "first").Is(http.StatusAccepted)
	answers := make([]*rig.Answer, 400)
	rig.Together(8, func(i int) {
		for ; i < len(answers); i += 8 {
			answers[i], _ = create(c, fmt.Sprint(i))
		}
	})
	acknowledged, refused := []string{"first"}, []string{}
	for i, answer := range answers {
		require.NotNil(t, answer)
		if answer.Status == http.StatusAccepted {
			acknowledged = append(acknowledged, fmt.Sprint(i))
		} else {
			require.True(t, answer.Problem(http.StatusServiceUnavailable, "UNAVAILABLE").Retryable)
			refused = append(refused, fmt.Sprint(i))
		}
	}
	require.NotEmpty(t, refused, "the disk never filled")
	assert.ElementsMatch(t, acknowledged, names(c))
	assert.Equal(t, len(acknowledged), c.Count("/operations"))
	assert.Equal(t, first.Body, mustCreate(c, "first").Body, "a replay needs no room")

	free()
	for _, name := range refused {
		assert.NotEmpty(t, mustCreate(c, name).Is(http.StatusAccepted).Header.Get("Location"), "no record was left to replay")
	}
	assert.ElementsMatch(t, append(acknowledged, refused...), names(c))
}

func TestALostDatabaseGives503UntilItIsBack(t *testing.T) {
	t.Parallel()
	postgres := testenv.OwnPostgres(t)
	server := rig.Serve(t, "--db="+postgres.URL)
	c, health := server.Client(), server.URL+"/_onceplane/health"
	before := mustCreate(c, "before").Is(http.StatusAccepted)

	require.NoError(t, postgres.Crash())
	for _, answer := range []*rig.Answer{
		mustCreate(c, "during"), mustCreate(c, "before"), c.Get(volumes), server.Admin().Post("", ""), c.Get(health),
	} {
		assert.True(t, answer.Problem(http.StatusServiceUnavailable, "UNAVAILABLE").Retryable)
	}

	require.NoError(t, postgres.Start())
	assert.Equal(t, []string{"before"}, names(c))
	assert.Equal(t, before.Body, mustCreate(c, "before").Body)
	mustCreate(c, "during").Is(http.StatusAccepted)
	assert.Equal(t, []string{"before", "during"}, names(c))
}

func TestADatabaseThatFailsAtAnyStepOfAWriteGives503AndKeepsNoneOfIt(t *testing.T) {
	t.Parallel()
	database := testenv.Postgres(t)
	c := rig.Serve(t, "--db="+database).Client()
	testenv.Exec(t, database, `CREATE FUNCTION die() RETURNS trigger LANGUAGE plpgsql AS
		'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(60); RETURN NEW; END'`)
	const undo = "DROP TRIGGER die ON "
	for _, step := range []struct{ do, undo string }{
		{"ALTER TABLE idempotency_keys RENAME TO away", "ALTER TABLE away RENAME TO idempotency_keys"},
		{"CREATE TRIGGER die AFTER INSERT ON resources EXECUTE FUNCTION die()", undo + "resources"},
		{"CREATE TRIGGER die AFTER INSERT ON operations EXECUTE FUNCTION die()", undo + "operations"},
		{"CREATE TRIGGER die AFTER INSERT ON idempotency_keys EXECUTE FUNCTION die()", undo + "idempotency_keys"},
		{"CREATE CONSTRAINT TRIGGER die AFTER INSERT ON resources INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION die()", undo + "resources"},
	} {
		testenv.Exec(t, database, step.do)
		mustCreate(c, "data").Problem(http.StatusServiceUnavailable, "UNAVAILABLE")
		testenv.Exec(t, database, step.undo)
		assert.Zero(t, c.Count(volumes)+c.Count("/operations"), step.do)
	}
	mustCreate(c, "data").Is(http.StatusAccepted)
	assert.Equal(t, []string{"data"}, names(c))
}

func TestSIGTERMUnderLoadAnswersEveryWriteThatItCommits(t *testing.T) {
	onBoth(t, func(t *testing.T, database string) {
		server := rig.Serve(t, database)
		c := server.Client()
		var (
			sent         atomic.Int64
			mu           sync.Mutex
			acknowledged []string
		)
		rig.Together(16, func(int) {
			for n := sent.Add(1); n < 1000; n = sent.Add(1) {
				if n == 100 {
					assert.NoError(t, server.Cmd.Process.Signal(syscall.SIGTERM))
				}
				answer, err := create(c, fmt.Sprint(n))
				if err != nil {
					return
				}
				assert.Equal(t, http.StatusAccepted, answer.Status)
				mu.Lock()
				acknowledged = append(acknowledged, fmt.Sprint(n))
				mu.Unlock()
			}
		})
		require.GreaterOrEqual(t, sent.Load(), int64(100))
		require.NoError(t, server.Cmd.Wait(), "it exits 0")
		assert.ElementsMatch(t, acknowledged, names(rig.Serve(t, database).Client()))
	})
}
