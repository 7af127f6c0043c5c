package core_test

import (
	"context"
	"math"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/idempotency/storetest"
	"github.com/onceplane/onceplane/internal/testenv"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
)

// sandboxKeys names the sandbox, as the pipeline does for a request.
type sandboxKeys struct {
	idempotency.AtomicStore
	sandbox *db.Sandbox
}

func (k sandboxKeys) Update(ctx context.Context, fn func(context.Context, idempotency.Tx) error) error {
	return k.AtomicStore.Update(core.WithSandbox(ctx, k.sandbox), fn)
}

func (k sandboxKeys) Sweep(ctx context.Context, now time.Time) (int, error) {
	return k.AtomicStore.Sweep(core.WithSandbox(ctx, k.sandbox), now)
}

func TestASandboxsKeysKeepTheStoreContract(t *testing.T) {
	for name, url := range map[string]func(testing.TB) string{
		"memory":   func(testing.TB) string { return "" },
		"file":     func(t testing.TB) string { return filepath.Join(t.TempDir(), "keys.db") },
		"postgres": testenv.Postgres,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			storetest.RunAtomic(t, func(t *testing.T) storetest.Atomic { return keysOn(t, url(t)) })
		})
	}
}

func keysOn(t *testing.T, url string) storetest.Atomic {
	database, err := db.Open(t.Context(), db.Config{URL: url})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, database.Close()) })
	sandbox, err := database.Sandbox(store.DefaultSandbox)
	require.NoError(t, err)
	cloud, err := core.New(database)
	require.NoError(t, err)
	return storetest.Atomic{
		Store: sandboxKeys{cloud.Keys, sandbox},
		Write: func(ctx context.Context, row string) error {
			return core.TxFrom(ctx).Store.AddMessage(store.Message{Document: []byte(row)}, math.MaxInt32)
		},
		Rows: func() (rows []string, err error) {
			err = database.Read(sandbox, func(tx *db.Tx) error {
				documents, err := tx.Store.MessageDocuments(store.Window{}, nil)
				for _, document := range documents {
					rows = append(rows, string(document.JSON))
				}
				return err
			})
			return rows, err
		},
	}
}
