//go:build linux

package durability_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/e2e/torture"
	"github.com/onceplane/onceplane/internal/testenv"
)

func tortured(t *testing.T, cfg torture.Config) *torture.Report {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	cfg.Clients, cfg.Kills = 4, 10
	report, err := torture.Run(ctx, cfg)
	require.NoError(t, err)
	t.Logf("%+v", report)
	return report
}

func TestKillsUnderLoadBreakNoPromise(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name     string
		replicas int
		postgres bool
	}{{"one server on a file", 1, false}, {"two servers on a file", 2, false}, {"two replicas on postgres", 2, true}} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if c.replicas > 1 {
				testenv.Slow(t)
			}
			cfg := torture.Config{Binary: rig.Binary(), Replicas: c.replicas, Seed: 1}
			if c.postgres {
				cfg.Postgres = testenv.OwnPostgres(t)
			}
			report := tortured(t, cfg)
			assert.Empty(t, report.Violations)
			assert.Positive(t, report.Retried, "no kill met a write")
		})
	}
}

func TestTortureCatchesARecordCommittedApartFromItsEffect(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const anchor = "ExecContext(_ context.Context, query string, args ...any) (result sql.Result, err error) {\n"
	broken := buildWith(t, "../../resources/db/sqldb/engine/conn.go", strings.NewReplacer(
		anchor, anchor+`if strings.Contains(query, "INSERT INTO idempotency_keys") {
			_, _ = c.sql.ExecContext(c.ctx, "COMMIT; BEGIN IMMEDIATE; SAVEPOINT start")
		}
		`))
	// Only a kill between the two commits shows it, so a run may miss.
	for seed := range uint64(20) {
		found := tortured(t, torture.Config{Binary: broken, Replicas: 1, Seed: seed}).Violations
		if slices.ContainsFunc(found, func(v torture.Violation) bool { return v.Kind == torture.Duplicate }) {
			return
		}
	}
	t.Fatal("200 kills showed no duplicate")
}

// buildWith builds the server with one source file edited, and leaves the file itself alone.
func buildWith(t *testing.T, source string, edit *strings.Replacer) string {
	t.Helper()
	dir := t.TempDir()
	edited, overlay := filepath.Join(dir, "edited.go"), filepath.Join(dir, "overlay.json")
	text, err := os.ReadFile(source)
	require.NoError(t, err)
	rig.WriteFile(t, edited, edit.Replace(string(text)))
	text, err = json.Marshal(struct{ Replace map[string]string }{map[string]string{source: edited}})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(overlay, text, 0o600))
	return rig.Build(t, "cmd/onceplane", "-overlay="+overlay)
}
