package db_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/resources/db"
)

func TestTheReleasedSQLMethodsRunWhereThereIsSQLAndElseSayWhyNot(t *testing.T) {
	t.Parallel()
	run := func(s notebook) (errs []error, counts [2]int64) {
		require.NoError(t, s.write(func(tx *db.Tx) error {
			errs = append(errs, tx.Exec("INSERT INTO outbox (sandbox, document) VALUES ($1, 'raw')", tx.Sandbox.ID))
			_, err := tx.Row("SELECT count(*) FROM outbox").Scan(&counts[0])
			errs = append(errs, err, tx.Gorm().Table("outbox").Where("document = ?", "raw").Count(&counts[1]).Error)
			return nil
		}))
		return errs, counts
	}

	errs, counts := run(open(t, db.Config{URL: inFile(t)}))
	assert.Equal(t, []error{nil, nil, nil}, errs)
	assert.Equal(t, [2]int64{1, 1}, counts)

	errs, _ = run(open(t, db.Config{}))
	for _, err := range errs {
		assert.ErrorContains(t, err, "an in-memory database runs no SQL")
	}
}
