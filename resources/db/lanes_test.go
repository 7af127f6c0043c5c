package db_test

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/resources/db"
)

func TestASandboxDoesNotWaitBehindAllThatAnotherHasQueued(t *testing.T) {
	onEach(t, func(t *testing.T, busy notebook) {
		const queued = 200
		var (
			other         = busy.in("other")
			ran           atomic.Int32
			sent          sync.WaitGroup
			begun, served = make(chan struct{}), make(chan struct{})
			results       = make(chan []error)
		)
		sent.Add(queued)
		go func() {
			results <- together(queued, func(int) error {
				sent.Done()
				return busy.write(func(*db.Tx) error {
					if ran.Add(1) == 1 {
						sent.Wait()
						close(begun)
					}
					select { // each stands for slow work, until the other sandbox has had its turn
					case <-served:
					case <-time.After(20 * time.Millisecond):
					}
					return nil
				})
			})
		}()
		<-begun

		require.NoError(t, other.add("my turn"))
		waitedFor := ran.Load()
		close(served)

		require.NoError(t, errors.Join(<-results...))
		assert.Less(t, waitedFor, int32(queued/4))
	})
}
