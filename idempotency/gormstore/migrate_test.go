package gormstore_test

import (
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/driver/postgres"
	"gorm.io/driver/sqlite"
	"gorm.io/gorm"

	"github.com/onceplane/onceplane/idempotency/gormstore"
	"github.com/onceplane/onceplane/internal/testenv"
	"github.com/onceplane/onceplane/resources/db"
)

// Each query describes the table in lines: one for a column, and one for an index.
const (
	sqliteShape = `
		SELECT printf('%s %s, not null %d, primary %d', name, type, "notnull", pk) FROM pragma_table_info('idempotency_keys')
		UNION ALL
		SELECT iif(i."unique", 'unique', 'index') || ' (' || (SELECT group_concat(name, ', ') FROM pragma_index_info(i.name)) || ')'
		FROM pragma_index_list('idempotency_keys') i`
	postgresShape = `
		SELECT concat_ws(' ', column_name, data_type, is_nullable) FROM information_schema.columns
		WHERE table_schema = current_schema() AND table_name = 'idempotency_keys'
		UNION ALL
		SELECT CASE WHEN indexdef LIKE 'CREATE UNIQUE%' THEN 'unique ' ELSE 'index ' END || substring(indexdef FROM '\(.*\)')
		FROM pg_indexes WHERE schemaname = current_schema() AND tablename = 'idempotency_keys'`
)

func TestMigrateMakesTheEmulatorsTable(t *testing.T) {
	t.Run("SQLite", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "emulator.db")
		requireSameTable(t, sqliteShape, sqliteFile(t)(), path, sqlite.New(sqlite.Config{DriverName: sqliteDriver, DSN: path}))
	})
	t.Run("PostgreSQL", func(t *testing.T) {
		address := testenv.Postgres(t)
		requireSameTable(t, postgresShape, postgreSQL(t)(), address, postgres.Open(address))
	})
}

func requireSameTable(t *testing.T, shape string, own *gorm.DB, emulatorURL string, emulator gorm.Dialector) {
	require.NoError(t, gormstore.Migrate(own))
	migrated, err := db.Open(t.Context(), db.Config{URL: emulatorURL})
	require.NoError(t, err)
	require.NoError(t, migrated.Close())

	var ours, theirs []string
	require.NoError(t, own.Raw(shape).Scan(&ours).Error)
	require.NoError(t, open(t, emulator, 1).Raw(shape).Scan(&theirs).Error)
	require.Contains(t, ours, "unique (tenant, key, scope)")
	// Only the emulator lists a tenant's keys.
	require.ElementsMatch(t, slices.Concat(ours, []string{"index (tenant, seq)"}), theirs)
}

func TestReplicasMayMigrateAtOnce(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, create database) {
		connect := create(t)
		var group sync.WaitGroup
		for _, replica := range []*gorm.DB{connect(), connect(), connect(), connect()} {
			group.Go(func() { assert.NoError(t, gormstore.Migrate(replica)) })
		}
		group.Wait()
	})
}
