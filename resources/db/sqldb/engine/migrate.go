package engine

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
	formatVersion = 3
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
	// On SQLite nothing keeps another process from running a migration first. Ours then fails, and we go on from there.
	var failure error
	for tried := int64(-1); ; {
		found, err := provider.GetDBVersion(ctx)
		if err != nil || found >= formatVersion {
			return cmp.Or(err, checkVersion(found))
		}
		if found == tried {
			return failure
		}
		tried = found
		_, failure = provider.Up(ctx)
	}
}
