package db

import (
	"cmp"
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

//go:embed migrations
var migrations embed.FS

const (
	// versionTable lists the migrations that have run.
	versionTable = "onceplane_migrations"
	// formatVersion is the number of the last migration.
	formatVersion = 2
)

func checkVersion(found int64) error {
	if found > formatVersion {
		return fmt.Errorf("its format version is %d, and this Onceplane knows only up to %d: use a newer Onceplane", found, formatVersion)
	}
	return nil
}

func migrate(ctx context.Context, pool *sql.DB, dialect goose.Dialect, dir string) error {
	files, err := fs.Sub(migrations, dir)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, pool, files,
		goose.WithTableName(versionTable), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	found, err := provider.GetDBVersion(ctx)
	if err != nil || found >= formatVersion {
		return cmp.Or(err, checkVersion(found))
	}
	if _, err = provider.Up(ctx); err != nil {
		// On SQLite nothing keeps another process from getting there first.
		if found, _ := provider.GetDBVersion(ctx); found == formatVersion {
			return nil
		}
	}
	return err
}
