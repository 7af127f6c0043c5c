package gormstore_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"

	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/idempotency/gormstore"
	"github.com/onceplane/onceplane/idempotency/storetest"
	"github.com/onceplane/onceplane/internal/testenv"
)

const racers = 8

// atEachLevel runs a test on PostgreSQL with each isolation level as the connections' default.
func atEachLevel(t *testing.T, test func(t *testing.T, db *gorm.DB, level string)) {
	for _, level := range []string{"read committed", "repeatable read", "serializable"} {
		t.Run(level, func(t *testing.T) {
			t.Parallel()
			address := testenv.Postgres(t) + "&default_transaction_isolation=" + url.PathEscape(level)
			test(t, open(t, postgres.Open(address), racers+1), level)
		})
	}
}

// race sends one request for each key at once, and returns the answers.
func race(t *testing.T, cfg idempotency.Config, handler http.HandlerFunc, key func(i int) string) []string {
	cfg.Dialect, cfg.Scope = idempotency.Platform(), func(*http.Request) string { return t.Name() }
	layer, err := idempotency.New(cfg)
	require.NoError(t, err)
	answers := make([]string, racers)
	var group sync.WaitGroup
	for i := range racers {
		group.Go(func() {
			w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", nil)
			r.Header.Set("Idempotency-Key", key(i))
			layer(handler).ServeHTTP(w, r)
			answers[i] = fmt.Sprint(w.Code, " ", w.Body)
		})
	}
	group.Wait()
	return answers
}

// allBegun is a clock that lets no request look its key up before all are within their transactions.
func allBegun() func(context.Context) time.Time {
	var calls atomic.Int32
	begun := make(chan struct{})
	return func(context.Context) time.Time {
		if calls.Add(1) == racers {
			close(begun)
		}
		<-begun
		return time.Now()
	}
}

func TestOneKeyRunsOnceAtAnyIsolationLevel(t *testing.T) {
	atEachLevel(t, func(t *testing.T, db *gorm.DB, _ string) {
		store := subject(t, gormstore.Config{DB: db}).Store
		for _, inside := range []bool{true, false} {
			var runs atomic.Int32
			answers := race(t, idempotency.Config{Store: store, Atomic: inside, Now: allBegun()},
				func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "run ", runs.Add(1)) },
				func(int) string { return fmt.Sprint(inside) })

			assert.EqualValues(t, 1, runs.Load(), "Atomic: %t", inside)
			for _, answer := range answers {
				if inside || !strings.Contains(answer, "key_in_flight") {
					assert.Equal(t, "200 run 1", answer, "Atomic: %t", inside)
				}
			}
		}
	})
}

func TestAnAtomicHandlerKeepsItsIsolationLevelAndMeetsNoOtherKey(t *testing.T) {
	atEachLevel(t, func(t *testing.T, db *gorm.DB, level string) {
		s := subject(t, gormstore.Config{DB: db})
		answers := race(t, idempotency.Config{Store: s.Store, Atomic: true, Now: allBegun()}, func(w http.ResponseWriter, r *http.Request) {
			var seen string
			assert.NoError(t, gormstore.Tx(r.Context()).Raw("SHOW transaction_isolation").Scan(&seen).Error)
			assert.NoError(t, s.Write(r.Context(), "row"))
			fmt.Fprint(w, seen)
		}, func(i int) string { return fmt.Sprint(i) })

		for _, answer := range answers {
			assert.Equal(t, "200 "+level, answer)
		}
		// No connection of the pool has kept a lock.
		pool, err := db.DB()
		require.NoError(t, err)
		for range racers + 1 {
			conn, err := pool.Conn(t.Context())
			require.NoError(t, err)
			t.Cleanup(func() { assert.NoError(t, conn.Close()) })
			var locks int
			require.NoError(t, conn.QueryRowContext(t.Context(),
				"SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()").Scan(&locks))
			assert.Zero(t, locks)
		}
	})
}

func TestStoreKeepsTheContractWhenSerializableAndPrepared(t *testing.T) {
	t.Parallel()
	storetest.RunAtomic(t, func(t *testing.T) storetest.Atomic {
		db := open(t, postgres.Open(testenv.Postgres(t)+"&default_transaction_isolation=serializable"), 4)
		return subject(t, gormstore.Config{DB: db.Session(&gorm.Session{PrepareStmt: true})})
	})
}

func TestAMissingTableIsAnErrorUnderPrepareStmt(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, create database) {
		db := create(t)().Session(&gorm.Session{PrepareStmt: true})
		own := func(ctx context.Context, fn func(context.Context, *gorm.DB) error) error {
			return db.Transaction(func(tx *gorm.DB) error { return fn(ctx, tx) })
		}
		for _, cfg := range []gormstore.Config{{DB: db}, {Transact: own}} {
			store, err := gormstore.New(cfg)
			require.NoError(t, err)
			assert.ErrorContains(t, store.Update(t.Context(), func(_ context.Context, tx idempotency.Tx) error {
				_, err := tx.Get(idempotency.ID{Key: "k"})
				return err
			}), "idempotency_keys")
		}
	})
}
