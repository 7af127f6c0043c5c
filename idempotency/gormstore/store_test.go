package gormstore_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/driver/postgres"
	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/idempotency/gormstore"
	"github.com/onceplane/onceplane/idempotency/storetest"
	"github.com/onceplane/onceplane/internal/testenv"
)

// A database makes an empty database, and returns a function that opens a pool of connections to it.
type database func(*testing.T) (connect func() *gorm.DB)

// onEachDatabase has the list of all that the store is tested on.
func onEachDatabase(t *testing.T, test func(*testing.T, database)) {
	for name, create := range map[string]database{
		"SQLite in memory": sqliteMemory,
		"SQLite file":      sqliteFile,
		"PostgreSQL":       postgreSQL,
	} {
		t.Run(name, func(t *testing.T) { test(t, create) })
	}
}

func sqliteMemory(t *testing.T) func() *gorm.DB {
	db := open(t, sqlite.New(sqlite.Config{DriverName: sqliteDriver, DSN: ":memory:"}), 1)
	return func() *gorm.DB { return db }
}

func sqliteFile(t *testing.T) func() *gorm.DB {
	dsn := filepath.Join(t.TempDir(), "keys.db") + fileOptions
	return func() *gorm.DB { return open(t, sqlite.New(sqlite.Config{DriverName: sqliteDriver, DSN: dsn}), 4) }
}

func postgreSQL(t *testing.T) func() *gorm.DB {
	address := testenv.Postgres(t)
	return func() *gorm.DB { return open(t, postgres.Open(address), 4) }
}

func open(t *testing.T, dialector gorm.Dialector, connections int) *gorm.DB {
	t.Helper()
	db, err := gorm.Open(dialector, &gorm.Config{Logger: logger.Discard})
	require.NoError(t, err)
	pool, err := db.DB()
	require.NoError(t, err)
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	t.Cleanup(func() { assert.NoError(t, pool.Close()) })
	return db
}

func subject(t *testing.T, cfg gormstore.Config) storetest.Atomic {
	t.Helper()
	require.NoError(t, gormstore.Migrate(cfg.DB))
	require.NoError(t, cfg.DB.Exec("CREATE TABLE IF NOT EXISTS effects (name TEXT)").Error)
	store, err := gormstore.New(cfg)
	require.NoError(t, err)
	return storetest.Atomic{
		Store: store,
		Write: func(ctx context.Context, row string) error {
			return gormstore.Tx(ctx).Exec("INSERT INTO effects VALUES (?)", row).Error
		},
		Rows: func() (rows []string, err error) {
			err = cfg.DB.Table("effects").Pluck("name", &rows).Error
			return rows, err
		},
	}
}

func TestStoreKeepsTheContract(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, create database) {
		storetest.RunAtomic(t, func(t *testing.T) storetest.Atomic { return subject(t, gormstore.Config{DB: create(t)()}) })
	})
}

// Each replica has its own pool and its own store, so only the database's locks stand between them.
func TestReplicasCommitOneEffectPerKey(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, create database) {
		connect, keys := create(t), []string{"a", "b", "c", "d", "e", "f", "g", "h"}
		replicas := make([]storetest.Atomic, 3)
		for i := range replicas {
			replicas[i] = subject(t, gormstore.Config{DB: connect()})
		}
		var group sync.WaitGroup
		for _, replica := range replicas {
			layer, err := idempotency.New(idempotency.Config{
				Dialect: idempotency.Platform(), Store: replica.Store, Atomic: true,
				Scope: func(*http.Request) string { return "" },
			})
			require.NoError(t, err)
			handler := layer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				fmt.Fprint(w, replica.Write(r.Context(), r.Header.Get("Idempotency-Key")))
			}))
			group.Go(func() {
				for _, key := range keys {
					w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", nil)
					r.Header.Set("Idempotency-Key", key)
					handler.ServeHTTP(w, r)
					assert.Equal(t, "<nil>", w.Body.String())
				}
			})
		}
		group.Wait()
		rows, err := replicas[0].Rows()
		require.NoError(t, err)
		assert.ElementsMatch(t, keys, rows)
	})
}

func TestTenantsSeeAndSweepOnlyTheirOwnRecords(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, create database) {
		db, id := create(t)(), idempotency.ID{Key: "k"}
		of := func(tenant string) idempotency.Store {
			return subject(t, gormstore.Config{DB: db, Tenant: func(context.Context) string { return tenant }}).Store
		}
		a, b := of("a"), of("b")
		for _, store := range []idempotency.Store{a, b} {
			require.NoError(t, store.Update(t.Context(), func(_ context.Context, tx idempotency.Tx) error {
				found, err := tx.Get(id)
				assert.NoError(t, err)
				assert.Nil(t, found)
				return tx.Put(&idempotency.Record{ID: id})
			}))
		}
		for _, store := range []idempotency.Store{a, b} {
			swept, err := store.Sweep(t.Context(), time.Now())
			require.NoError(t, err)
			assert.Equal(t, 1, swept)
		}
	})
}

func TestCancellingTheContextLosesNothing(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, create database) {
		s := subject(t, gormstore.Config{DB: create(t)()})
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		require.NoError(t, s.Store.Update(ctx, func(ctx context.Context, _ idempotency.Tx) error {
			cancel()
			return s.Write(ctx, "row")
		}))
		rows, err := s.Rows()
		require.NoError(t, err)
		assert.Equal(t, []string{"row"}, rows)
	})
}

func TestMisuseIsAnError(t *testing.T) {
	_, err := gormstore.New(gormstore.Config{})
	assert.ErrorContains(t, err, "either Config.DB or Config.Transact")

	store, err := gormstore.New(gormstore.Config{DB: sqliteMemory(t)()})
	require.NoError(t, err)
	assert.ErrorContains(t, store.Savepoint(t.Context(), func() error { return nil }), "the context that Update passes on")
	_, err = store.Sweep(t.Context(), time.Now())
	assert.ErrorContains(t, err, "idempotency_keys", "Migrate was not called")
}
