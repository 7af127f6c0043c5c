package idempotency_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/idempotency"
)

func TestG1OneOfManyRequestsRunsAcrossServers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := make(chan struct{})
		shared := plan{Config: idempotency.Config{Store: idempotency.NewMemoryStore(0)}, handler: firstWaits(gate)}
		sites, answers := []*site{newSite(t, shared), newSite(t, shared)}, make(chan heard)
		for i := range 64 {
			go func() { answers <- sites[i%2].do(ask{}) }()
		}
		for range 63 {
			assert.Equal(t, stillRunning, (<-answers).String())
		}
		close(gate)
		assert.Equal(t, "201 run 1", (<-answers).String())
		sites[0].gets(ask{}, "201 run 1")
		sites[1].gets(ask{}, "201 run 1")
		assert.EqualValues(t, 1, sites[0].runs.Load()+sites[1].runs.Load())
	})
}

// stalled starts a request on a server that then loses its store, and returns another server on that
// store. Resume lets the first go on, and gives its answer.
func stalled(t *testing.T, p plan) (other *site, resume func() heard) {
	store, gate, handler := idempotency.NewMemoryStore(0), make(chan struct{}), p.handler
	line := &cable{Store: store}
	p.Store, p.handler = line, func(w http.ResponseWriter, r *http.Request, _ int) {
		<-gate
		handler(w, r, 0)
	}
	answer := newSite(t, p).start(ask{})
	line.cut.Store(true)
	p.Store, p.handler = store, created
	return newSite(t, p), func() heard {
		line.cut.Store(false)
		close(gate)
		return <-answer
	}
}

func TestG3DeadOwnerIsTakenOverAfterTwoMinutesAndFenced(t *testing.T) {
	for name, wakes := range map[string]func(http.ResponseWriter, *http.Request, int){
		"it would complete": created,
		"it would release":  answering(http.StatusInternalServerError),
		"it would hold":     func(_ http.ResponseWriter, r *http.Request, _ int) { idempotency.End(r.Context(), idempotency.Hold) },
		"it panics":         func(http.ResponseWriter, *http.Request, int) { panic("late") },
	} {
		bubble(t, name, func(t *testing.T) {
			s, resume := stalled(t, plan{handler: wakes})
			elapse(2*time.Minute - time.Microsecond)
			s.gets(ask{}, stillRunning)
			elapse(time.Microsecond)
			s.gets(ask{body: "[]"}, otherRequest)
			s.gets(ask{}, "201 run 1")

			assert.Contains(t, []string{stillRunning, "no answer"}, resume().String())
			s.gets(ask{}, "201 run 1")
		})
	}
}

func TestG3TakeoverWaitsForTheLeaseWhateverTheClockSays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var ahead time.Duration
		now := func(context.Context) time.Time { return time.Now().Add(ahead) }
		s, resume := stalled(t, plan{Config: idempotency.Config{Now: now}, handler: created})
		defer resume()
		ahead = 30 * 24 * time.Hour
		elapse(5*time.Second - time.Microsecond)
		s.gets(ask{}, stillRunning)
		elapse(time.Microsecond)
		s.gets(ask{}, "201 run 1")
	})
}

func TestG3SlowOwnerThatNobodyTookOverStillCompletes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, resume := stalled(t, plan{handler: created})
		elapse(3 * time.Minute)
		assert.Equal(t, "201 run 0", resume().String())
		s.gets(ask{}, "201 run 0")
	})
}

func TestG3TakeoverDoesNotLengthenTheKeysLife(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, resume := stalled(t, plan{handler: created})
		elapse(time.Hour)
		s.gets(ask{}, "201 run 1")
		resume()
		elapse(23 * time.Hour)
		s.gets(ask{}, "201 run 2")
	})
}

func TestG4HandlerOverrulesTheEnding(t *testing.T) {
	for ending, want := range map[idempotency.Ending]struct {
		status         int
		atOnce, at2Min string
	}{
		idempotency.Complete: {http.StatusBadGateway, "502 run 1", "502 run 1"},
		idempotency.Release:  {http.StatusOK, "200 run 2", "200 run 3"},
		idempotency.Hold:     {http.StatusBadGateway, stillRunning, "502 run 2"},
	} {
		bubble(t, string(ending), func(t *testing.T) {
			s := newSite(t, plan{handler: func(w http.ResponseWriter, r *http.Request, run int) {
				time.Sleep(time.Minute) // a hold counts from the attempt's end
				idempotency.End(r.Context(), ending)
				answering(want.status)(w, r, run)
			}})
			require.Equal(t, want.status, s.do(ask{}).status)
			elapse(2*time.Minute - time.Second)
			s.gets(ask{}, want.atOnce)
			elapse(time.Second)
			s.gets(ask{}, want.at2Min)
		})
	}
}

func TestG4FailedPreludeHoldsTheKeyUnlessItDidNothing(t *testing.T) {
	for ending, retry := range map[idempotency.Ending]string{"": stillRunning, idempotency.Release: "201 run 1"} {
		bubble(t, "ending "+string(ending), func(t *testing.T) {
			calls := 0
			s := newSite(t, plan{prelude: func(ctx context.Context) error {
				if calls++; calls > 1 {
					return nil
				}
				idempotency.End(ctx, ending)
				return errors.New("the provider timed out")
			}})
			s.gets(ask{}, unavailable)
			s.ran(0)
			s.gets(ask{}, retry)
			elapse(2 * time.Minute)
			s.gets(ask{}, "201 run 1")
			s.gets(ask{}, "201 run 1")
			assert.Equal(t, 2, calls, "a replay runs no prelude")
		})
	}
}

func TestG5HangingUpNeitherCancelsTheWorkNorStrandsTheKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := make(chan struct{})
		s := newSite(t, plan{handler: func(w http.ResponseWriter, r *http.Request, run int) {
			<-gate
			assert.NoError(t, r.Context().Err())
			created(w, r, run)
		}})
		impatient, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		require.Error(t, s.send(impatient, ask{}).err)
		synctest.Wait()
		close(gate)
		synctest.Wait()
		s.gets(ask{}, "201 run 1")
	})
}

func TestG5NoKeyIsClaimedBeforeTheBodyIsRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, plan{})
		half := func(key string) io.Closer {
			conn, _ := s.dial(t.Context(), "", "")
			_, err := io.WriteString(conn, "POST /things HTTP/1.1\r\nHost: localhost\r\nIdempotency-Key: "+key+"\r\nContent-Length: 2\r\n\r\n[")
			require.NoError(t, err)
			synctest.Wait()
			return conn
		}
		defer half("slow").Close()
		s.gets(ask{key: "slow", body: "[]"}, "201 run 1")

		require.NoError(t, half("broken").Close())
		synctest.Wait()
		s.gets(ask{key: "broken", body: "[]"}, "201 run 2")
	})
}

func TestG6ReceiptReleasesOnlyItsOwnAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := idempotency.NewMemoryStore(0)
		s := newSite(t, plan{Config: idempotency.Config{Store: store}, handler: func(w http.ResponseWriter, r *http.Request, _ int) {
			if receipt, keyed := idempotency.ReceiptFrom(r.Context()); keyed {
				assert.NoError(t, json.NewEncoder(w).Encode(receipt))
			}
		}})
		var first idempotency.Receipt
		require.NoError(t, json.Unmarshal([]byte(s.do(ask{}).body), &first))
		for _, stillItsOwn := range []bool{true, false} {
			released, err := first.Release(t.Context(), store)
			require.NoError(t, err)
			assert.Equal(t, stillItsOwn, released)
			s.do(ask{})
			s.ran(2)
		}
		s.gets(ask{keyless: true}, "200")
	})
}

func TestG7KeysArePrivateToTheirScope(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dialect := idempotency.Platform()
		dialect.Narrow = func(r *http.Request) string { return r.Header.Get("Narrow") }
		s, long := newSite(t, plan{Config: idempotency.Config{Dialect: dialect}}), strings.Repeat("x", 2000)
		scopes := [][2]string{
			{"", ""}, {"a", ""}, {"A", ""}, {"a", "b c"}, {"a b", "c"}, {"a b c", ""}, {"a", "b"}, {`"a" b`, ""},
			{long + "1", ""}, {long + "2", ""}, {"\xfe", ""}, {"\xff", ""},
		}
		for range 2 {
			for _, scope := range scopes {
				s.do(ask{header: http.Header{"Caller": {scope[0]}, "Narrow": {scope[1]}}})
			}
			s.ran(len(scopes))
		}
	})
}

func TestG7AuthenticationComesFirstAndIsNeverStored(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, plan{front: func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Header.Get("Revoked") != "" {
					w.WriteHeader(http.StatusUnauthorized)
					return
				}
				next.ServeHTTP(w, r)
			})
		}})
		for range 2 {
			s.gets(ask{header: http.Header{"Revoked": {"yes"}}}, "401")
			s.gets(ask{}, "201 run 1")
		}
	})
}

func TestG8StoreFailureIs503AndSaysWhetherAnythingRan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		line := &cable{Store: idempotency.NewMemoryStore(0)}
		var outcomes []idempotency.Outcome
		observe := func(_ *http.Request, outcome idempotency.Outcome, err error) {
			assert.ErrorIs(t, err, errCut)
			outcomes = append(outcomes, outcome)
		}
		s := newSite(t, plan{
			Config:  idempotency.Config{Store: line, Observe: observe},
			handler: func(http.ResponseWriter, *http.Request, int) { line.cut.Store(true) },
		})
		line.cut.Store(true)
		before := s.do(ask{})
		s.ran(0)
		line.cut.Store(false)
		after := s.do(ask{})
		s.ran(1)

		assert.Equal(t, []idempotency.Outcome{idempotency.Unavailable, idempotency.Unknown}, outcomes)
		assert.Equal(t, []string{unavailable, unavailable}, []string{before.String(), after.String()})
		assert.Contains(t, before.body, "was not run")
		assert.Contains(t, after.body, "may or may not")
		assert.NotContains(t, before.body+after.body, errCut.Error())

		// The save failed, so the key is held (G4).
		newSite(t, plan{Config: idempotency.Config{Store: line.Store}}).gets(ask{}, stillRunning)
	})
}

func TestG8FullStoreEvictsNoLiveKeyAndASweepMakesRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, plan{Config: idempotency.Config{Store: idempotency.NewMemoryStore(2)}})
		s.gets(ask{key: "old"}, "201 run 1")
		elapse(12 * time.Hour)
		s.gets(ask{key: "young"}, "201 run 2")
		s.gets(ask{key: "new"}, unavailable)
		s.gets(ask{key: "old"}, "201 run 1")

		elapse(12 * time.Hour)
		s.gets(ask{key: "young"}, "201 run 2") // starts the sweep
		synctest.Wait()
		s.gets(ask{key: "new"}, "201 run 3")
		s.gets(ask{key: "young"}, "201 run 2")
	})
}
