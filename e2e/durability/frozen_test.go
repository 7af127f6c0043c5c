//go:build linux

package durability_test

import (
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/admin"
	"github.com/onceplane/onceplane/resources/db"
)

// through is the same sandbox on another server of its database.
func through(t *testing.T, server *rig.Server, s *rig.Sandbox) *rig.Sandbox {
	same := &rig.Sandbox{Sandbox: s.Sandbox, Cloud: rig.NewClient(t, server.URL, s.ProjectID, s.Token), Admin: server.Admin()}
	same.Admin.Base += "/" + s.ID
	return same
}

// holdCreate returns once a server holds the key of a create, which it sends until the key is free. The
// function lets that create go on, and returns its answer.
func holdCreate(t *testing.T, s *rig.Sandbox) (release func() *rig.Answer) {
	fault, answered := s.Arm("createVolume", "hold"), make(chan *rig.Answer, 1)
	held := make(chan struct{})
	go func() {
		for {
			answer, err := create(s.Cloud, "data")
			select {
			case <-held:
			case <-time.After(100 * time.Millisecond):
				if err == nil && answer.Status == http.StatusConflict {
					continue
				}
			}
			answered <- answer
			return
		}
	}()
	require.Eventually(t, func() bool {
		return rig.Read[admin.FaultList](s.Admin, "/faults").Items[0].Held == 1
	}, time.Minute, 20*time.Millisecond)
	close(held)
	return func() *rig.Answer {
		s.Release(fault)
		answer := <-answered
		require.NotNil(t, answer)
		return answer
	}
}

// freeze stops a server between two of its transactions, since nothing takes a file's lock from a living process.
func freeze(t *testing.T, server *rig.Server, database, sandboxID string) {
	d, err := db.Open(t.Context(), db.Config{URL: strings.TrimPrefix(database, "--db=")})
	require.NoError(t, err)
	defer d.Close()
	sandbox, err := d.Sandbox(sandboxID)
	require.NoError(t, err)
	require.NoError(t, d.Write(sandbox, func(*db.Tx) error {
		require.NoError(t, server.Cmd.Process.Signal(syscall.SIGSTOP))
		_, err := syscall.Wait4(server.Cmd.Process.Pid, nil, syscall.WUNTRACED, nil)
		return err
	}))
}

func TestAnOwnerFrozenPastItsLeaseCommitsNothingOverItsSuccessor(t *testing.T) {
	onBoth(t, func(t *testing.T, database string) {
		first, second := rig.Serve(t, database), rig.Serve(t, database)
		type contest struct {
			owner, successor         *rig.Sandbox
			resumeOwner, resumeOther func() *rig.Answer
		}
		// In one sandbox the successor has finished when the owner wakes. In the other it is still at work.
		var finished, working contest
		for _, c := range []*contest{&finished, &working} {
			c.owner = first.Sandbox(`{"frozen": true}`)
			c.successor, c.resumeOwner = through(t, second, c.owner), holdCreate(t, c.owner)
		}
		freeze(t, first, database, finished.owner.ID)
		for _, c := range []*contest{&finished, &working} {
			mustCreate(c.successor.Cloud, "data").Problem(http.StatusConflict, "key_in_flight")
			c.successor.Advance(2 * time.Minute)
			c.resumeOther = holdCreate(t, c.successor)
		}
		won := finished.resumeOther().Is(http.StatusAccepted)
		require.NoError(t, first.Cmd.Process.Signal(syscall.SIGCONT))

		finished.resumeOwner().Problem(http.StatusConflict, "key_in_flight")
		assert.Equal(t, won.Body, mustCreate(finished.owner.Cloud, "data").Body)
		assert.Equal(t, []string{"data"}, names(finished.owner.Cloud))

		working.resumeOwner().Problem(http.StatusConflict, "key_in_flight")
		assert.Empty(t, names(working.owner.Cloud))
		mustCreate(working.owner.Cloud, "data").Problem(http.StatusConflict, "key_in_flight") // the claim was not released
		won = working.resumeOther().Is(http.StatusAccepted)
		assert.Equal(t, won.Body, mustCreate(working.owner.Cloud, "data").Body)
		assert.Equal(t, []string{"data"}, names(working.owner.Cloud))
	})
}
