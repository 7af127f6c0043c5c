package observer_test

import (
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/testenv"
	"github.com/onceplane/onceplane/lab/evidence/observer"
)

// A client runs one statement with some flags, and returns what it printed.
type client func(flags, statement string) string

func output(t *testing.T, cmd *exec.Cmd) string {
	printed, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", printed)
	return string(printed)
}

func TestWhatSQLite3PrintsIsReadInEachMode(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	program := testenv.Program(t, "sqlite3")
	database := filepath.Join(t.TempDir(), "shop.db")
	modes := []string{"", "-header", "-column", "-box", "-table", "-markdown", "-csv", "-csv -header", "-tabs", "-quote", "-json", "-line"}

	assertReadsEachMode(t, modes, func(flags, statement string) string {
		return output(t, exec.CommandContext(t.Context(), program, append(strings.Fields(flags), database, statement)...))
	})
}

func TestWhatPsqlPrintsIsReadInEachMode(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	program := testenv.Program(t, "psql")
	address, schema, _ := strings.Cut(testenv.Postgres(t), "search_path=")
	schema, rest, _ := strings.Cut(schema, "&")
	modes := []string{"", "-t", "-A", "-At", "--csv", "-x", "-Pborder=2", "-Pborder=2 -Plinestyle=unicode", `-c\timing`}

	assertReadsEachMode(t, modes, func(flags, statement string) string {
		cmd := exec.CommandContext(t.Context(), program, append(strings.Fields(flags), "-X", "-c", statement, strings.TrimRight(address+rest, "?&"))...)
		cmd.Env = append(cmd.Environ(), "PGOPTIONS=-c search_path="+schema, "PGCLIENTENCODING=UTF8")
		return output(t, cmd)
	})
}

// assertReadsEachMode makes one order in each of three runs, and then two. What the first two agree on must stay the
// same in the third, and show the surplus in the fourth.
func assertReadsEachMode(t *testing.T, modes []string, run client) {
	queries := []string{
		"select count(*) from orders",
		"select count(*) as orders, coalesce(sum(cents), 0) as cents from orders",
		"select item, count(*) from orders group by item",
		"select * from orders order by id",
	}
	run("", "create table orders (id integer, item text, cents integer, created_at text)")
	printed := map[string][]string{}
	id := 0
	for _, made := range []int{0, 1, 1, 1, 2} {
		for range made {
			id++
			run("", fmt.Sprintf("insert into orders values (%d, 'red book', 1200, '2026-12-31 10:00:0%[1]d')", id))
		}
		for _, mode := range modes {
			for _, query := range queries {
				printed[mode+" "+query] = append(printed[mode+" "+query], run(mode, query))
			}
		}
	}

	for name, outputs := range printed {
		spanOf := func(i int) observer.Span { return span(t, outputs[i], outputs[i+1]) }
		reader := observer.NewReader(spanOf(0), spanOf(1))
		var moves []map[string]float64
		for i := range 4 {
			change, err := reader.Change(spanOf(i))
			require.NoError(t, err, name)
			moves = append(moves, change.Moves)
		}
		steady := slices.DeleteFunc(slices.Collect(maps.Keys(moves[0])), func(measure string) bool { return moves[0][measure] != moves[1][measure] })
		assert.NotEmpty(t, steady, "%s: %v", name, moves)
		for _, measure := range steady {
			assert.Equal(t, moves[0][measure], moves[2][measure], "%s: %v", name, moves)
			assert.Equal(t, 2*moves[0][measure], moves[3][measure], "%s: %v", name, moves)
		}
	}
}
