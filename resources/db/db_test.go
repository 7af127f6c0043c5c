package db_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/testenv"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/sqldb"
	"github.com/onceplane/onceplane/resources/db/store"
)

var errRefused = errors.New("refused by the test")

func inFile(t testing.TB) string { return filepath.Join(t.TempDir(), "a b?#%.db") }

// onShared runs a test on each kind of database that two servers can open.
func onShared(t *testing.T, test func(t *testing.T, url string)) {
	t.Parallel()
	t.Run("file", func(t *testing.T) { t.Parallel(); test(t, inFile(t)) })
	t.Run("postgres", func(t *testing.T) { t.Parallel(); test(t, testenv.Postgres(t)) })
}

func onSQL(t *testing.T, test func(*testing.T, notebook)) {
	onShared(t, func(t *testing.T, url string) { test(t, open(t, db.Config{URL: url})) })
}

func onEach(t *testing.T, test func(*testing.T, notebook)) {
	onSQL(t, test)
	t.Run("memory", func(t *testing.T) { t.Parallel(); test(t, open(t, db.Config{})) })
}

// A notebook is a database with one of its sandboxes. It keeps notes, as rows of the outbox.
type notebook struct {
	*db.DB
	t       testing.TB
	sandbox *db.Sandbox
}

func open(t testing.TB, cfg db.Config) notebook {
	t.Helper()
	d, err := db.Open(t.Context(), cfg)
	require.NoError(t, err)
	t.Cleanup(func() { _ = d.Close() }) // the test may have closed it
	return notebook{DB: d, t: t}.in(store.DefaultSandbox)
}

func (s notebook) in(id string) notebook {
	s.t.Helper()
	require.NoError(s.t, s.CreateSandbox(&db.Sandbox{ID: id}, 0))
	var err error
	s.sandbox, err = s.Sandbox(id)
	require.NoError(s.t, err)
	return s
}

func (s notebook) write(fn func(*db.Tx) error) error { return s.Write(s.sandbox, fn) }

func (s notebook) add(text string) error {
	return s.write(func(tx *db.Tx) error { return note(tx, text) })
}

func (s notebook) notes() (texts []string) {
	s.t.Helper()
	require.NoError(s.t, s.Read(s.sandbox, func(tx *db.Tx) error {
		documents, err := tx.Store.MessageDocuments(store.Window{}, nil)
		for _, document := range documents {
			texts = append(texts, string(document.JSON))
		}
		return err
	}))
	return texts
}

// hold begins a write of a note, which stays open until finish.
func (s notebook) hold(text string) (finish func() error) {
	inside, release, result := make(chan struct{}), make(chan struct{}), make(chan error, 1)
	go func() {
		result <- s.write(func(tx *db.Tx) error {
			err := note(tx, text)
			close(inside)
			<-release
			return err
		})
	}()
	select {
	case <-inside:
	case err := <-result:
		require.FailNow(s.t, "the write did not begin", err)
	}
	finish = sync.OnceValue(func() error { close(release); return <-result })
	s.t.Cleanup(func() { _ = finish() })
	return finish
}

func note(tx *db.Tx, text string) error {
	return tx.Store.AddMessage(store.Message{Document: []byte(text)}, math.MaxInt32)
}

// gormOf is for a test of the databases that run SQL.
func gormOf(tx *db.Tx) *gorm.DB { return tx.Store.(*sqldb.Tx).Gorm() }

func execSQL(tx *db.Tx, query string, args ...any) error {
	_, err := gormOf(tx).Statement.ConnPool.ExecContext(context.Background(), query, args...)
	return err
}

func querySQL(tx *db.Tx, query string, args ...any) *sql.Row {
	return gormOf(tx).Statement.ConnPool.QueryRowContext(context.Background(), query, args...)
}

// together runs n calls at once, and returns their errors.
func together(n int, fn func(i int) error) []error {
	errs := make([]error, n)
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { errs[i] = fn(i) })
	}
	all.Wait()
	return errs
}

func TestAWriteThatFailsOrPanicsLeavesNothingAndSparesItsNeighbours(t *testing.T) {
	onEach(t, func(t *testing.T, s notebook) {
		endings := []func(*db.Tx) error{
			func(*db.Tx) error { return nil },
			func(*db.Tx) error { return errRefused },
			func(*db.Tx) error { panic(errRefused) },
			func(tx *db.Tx) error {
				twice := store.Ref{Target: "a", Source: "b"}
				_, _ = tx.Store.AddRef(twice), tx.Store.AddRef(twice) // it fails the write all the same
				return nil
			},
		}
		errs := together(120, func(i int) (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = cause.(error)
				}
			}()
			return s.write(func(tx *db.Tx) error { return errors.Join(note(tx, fmt.Sprint(i)), endings[i%4](tx)) })
		})
		var kept []string
		for i, err := range errs {
			require.ErrorIs(t, err, []error{nil, errRefused, errRefused, refusal.ErrStorage}[i%4])
			if err == nil {
				kept = append(kept, fmt.Sprint(i))
			}
		}
		assert.ElementsMatch(t, kept, s.notes())
	})
}

func TestAWriteThatEndsItsGoroutineLeavesNothingAndStopsNoOther(t *testing.T) {
	onEach(t, func(t *testing.T, s notebook) {
		together(1, func(int) error {
			return s.write(func(tx *db.Tx) error { defer runtime.Goexit(); return note(tx, "lost") })
		})
		require.NoError(t, s.add("next"))
		assert.Equal(t, []string{"next"}, s.notes())
	})
}

func TestAFailedStatementFailsTheWriteHoweverItsErrorIsTreated(t *testing.T) {
	const overflow = "SELECT abs(-9223372036854775807 - 1)" // fails when it runs, not when it is prepared
	failures := map[string]func(*db.Tx) error{
		"exec, ignored": func(tx *db.Tx) error { _ = execSQL(tx, "DELETE FROM nowhere"); return nil },
		"row, ignored":  func(tx *db.Tx) error { _ = querySQL(tx, overflow).Scan(new(int64)); return nil },
		"gorm, ignored": func(tx *db.Tx) error { _ = gormOf(tx).Raw(overflow).Scan(new(int64)); return nil },
		"a row that does not fit its model, ignored": func(tx *db.Tx) error {
			_ = gormOf(tx).Table("sandboxes").Select("id").Find(new([]int64))
			return nil
		},
		"exec, then more": func(tx *db.Tx) error {
			_ = execSQL(tx, "DELETE FROM nowhere")
			return note(tx, "after")
		},
		"the driver's own error": func(tx *db.Tx) error {
			return querySQL(tx, overflow).Scan(new(int64))
		},
	}
	onSQL(t, func(t *testing.T, s notebook) {
		for name, fail := range failures {
			err := s.write(func(tx *db.Tx) error { return errors.Join(note(tx, name), fail(tx)) })
			assert.ErrorIs(t, err, refusal.ErrStorage, name)
		}
		require.NoError(t, s.add("sound"))
		assert.Equal(t, []string{"sound"}, s.notes())
	})
}

func TestASavepointUndoesOnlyItsOwnWork(t *testing.T) {
	onEach(t, func(t *testing.T, s notebook) {
		require.NoError(t, s.write(func(tx *db.Tx) error {
			return tx.Savepoint(func() error {
				before := note(tx, "before")
				assert.ErrorIs(t, tx.Savepoint(func() error { return errors.Join(note(tx, "undone"), errRefused) }), errRefused)
				return errors.Join(before, note(tx, "after"))
			})
		}))
		assert.Equal(t, []string{"before", "after"}, s.notes())
	})
}

func TestEveryDriverKeepsBytesAndTextAsTheyWere(t *testing.T) {
	onSQL(t, func(t *testing.T, s notebook) {
		require.NoError(t, s.write(func(tx *db.Tx) error {
			for _, nonce := range [][]byte{{}, {0}, {0xff, 0, 'a'}} {
				require.NoError(t, execSQL(tx, "INSERT INTO nonces VALUES ($1, $2, $3)", "Том ' 東京", nonce, int64(1)<<62))
				var (
					text  string
					bytes []byte
					n     int64
				)
				err := querySQL(tx, "SELECT sandbox, nonce, expires_at FROM nonces WHERE nonce >= $1 AND nonce <= $1", nonce).Scan(&text, &bytes, &n)
				require.NoError(t, err)
				assert.Equal(t, "Том ' 東京", text)
				assert.Equal(t, string(nonce), string(bytes))
				assert.Equal(t, int64(1)<<62, n)
			}
			return nil
		}))
	})
}

func TestMoreStatementsThanTheCacheHoldsStillRun(t *testing.T) {
	onSQL(t, func(t *testing.T, s notebook) {
		require.NoError(t, s.write(func(tx *db.Tx) error {
			for want := range 600 {
				var got int
				err := querySQL(tx, fmt.Sprint("SELECT ", want)).Scan(&got)
				require.NoError(t, err)
				require.Equal(t, want, got)
			}
			return note(tx, "done")
		}))
		assert.Equal(t, []string{"done"}, s.notes())
	})
}

func TestARequestFromBeforeAResetCommitsNothingAfterIt(t *testing.T) {
	onEach(t, func(t *testing.T, s notebook) {
		other := s.in("other")
		require.NoError(t, errors.Join(s.add("old"), other.add("kept")))
		errs := together(30, func(i int) error {
			if i == 15 {
				return s.write((*db.Tx).Reset)
			}
			return s.add("racing")
		})
		require.NoError(t, errs[15])
		require.ErrorIs(t, s.add("late"), refusal.ErrReset)
		assert.Empty(t, s.in(store.DefaultSandbox).notes())
		assert.Equal(t, []string{"kept"}, other.notes())

		require.NoError(t, other.write((*db.Tx).DeleteSandbox))
		assert.ErrorIs(t, other.add("gone"), refusal.ErrNoSandbox)
	})
}

func TestAClosedDatabaseFailsAndDoesNotBlock(t *testing.T) {
	onEach(t, func(t *testing.T, s notebook) {
		require.NoError(t, s.Ping())
		require.NoError(t, s.Close())
		for range 2 {
			assert.ErrorIs(t, s.Read(s.sandbox, func(*db.Tx) error { return nil }), refusal.ErrStorage)
			assert.ErrorIs(t, s.Ping(), refusal.ErrStorage)
			assert.ErrorIs(t, s.add("late"), refusal.ErrStorage)
			_, err := s.SandboxIDs()
			assert.ErrorIs(t, err, refusal.ErrStorage)
		}
	})
}

func TestServersThatStartTogetherAllGetOneSchema(t *testing.T) {
	onShared(t, func(t *testing.T, url string) {
		secrets := make([]string, 6)
		require.NoError(t, errors.Join(together(len(secrets), func(i int) error {
			d, err := db.Open(t.Context(), db.Config{URL: url})
			if err != nil {
				return err
			}
			sandbox, err := d.Sandbox(store.DefaultSandbox)
			if err == nil {
				secrets[i] = sandbox.Secret
			}
			return errors.Join(err, d.Close())
		})...))
		for _, secret := range secrets {
			assert.Equal(t, secrets[0], secret)
		}
	})
}

func TestTheWritesOfTwoServersAreSerial(t *testing.T) {
	onShared(t, func(t *testing.T, url string) {
		servers := []notebook{open(t, db.Config{URL: url}), open(t, db.Config{URL: url})}
		require.NoError(t, errors.Join(together(100, func(i int) error {
			return servers[i%2].write(func(tx *db.Tx) error { return tx.Advance(time.Second) })
		})...))
		assert.Equal(t, 100*time.Second, servers[0].in(store.DefaultSandbox).sandbox.Advanced)

		errs := together(20, func(i int) error { return servers[i%2].CreateSandbox(&db.Sandbox{ID: fmt.Sprint(i)}, 5) })
		require.ErrorIs(t, errors.Join(errs...), store.ErrTooManySandboxes)
		ids, err := servers[0].SandboxIDs()
		require.NoError(t, err)
		assert.Len(t, ids, 5)
	})
}

func TestAReadSeesOneViewWhileOthersWrite(t *testing.T) {
	onShared(t, func(t *testing.T, url string) {
		reader, writer := open(t, db.Config{URL: url}), open(t, db.Config{URL: url})
		require.NoError(t, reader.Read(reader.sandbox, func(tx *db.Tx) error {
			require.NoError(t, writer.add("meanwhile"))
			var count int
			err := querySQL(tx, "SELECT count(*) FROM outbox").Scan(&count)
			assert.Zero(t, count)
			return err
		}))
		assert.Len(t, reader.notes(), 1)
	})
}

// BenchmarkWrite shows what sharing a commit is worth on a file: compare one writer with sixteen.
func BenchmarkWrite(b *testing.B) {
	for _, writers := range []int{1, 16} {
		b.Run(fmt.Sprint("writers=", writers), func(b *testing.B) {
			s := open(b, db.Config{URL: inFile(b)})
			b.ResetTimer()
			require.NoError(b, errors.Join(together(writers, func(first int) (err error) {
				for i := first; i < b.N && err == nil; i += writers {
					err = s.add("note")
				}
				return err
			})...))
		})
	}
}
