//go:build unix

package sdks_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func TestManualHasTheResultsAndVersionsThatAreTested(t *testing.T) {
	t.Parallel()
	read := func(path string) string {
		return rig.ReadFile(t, path)
	}
	plain := strings.NewReplacer("`", "", ",", "", " (npm)", "", " | | ", " |  | ")
	rows := map[string][]string{}
	for line := range strings.Lines(plain.Replace(read("../../docs/figures.md"))) {
		if cells := strings.Split(strings.Trim(line, "| \n"), " | "); len(cells) == 7 {
			rows[cells[0]] = cells
		}
	}
	pinned := read("goclients/go.mod") + read("node/package.json")

	for _, s := range slices.Concat(goSDKs, nodeSDKs) {
		require.Contains(t, rows, s.name)
		row := rows[s.name]
		assert.Regexp(t, `[/"]`+s.name+`(/v\d+)?( v|": ")`+regexp.QuoteMeta(row[1])+`\b`, pinned)
		assert.Equal(t, []string{s.unsafe, s.gaveUp}, row[4:6], s.name)
		assert.Equal(t, s.ignoresRetryAfter, row[6] == "Yes", s.name)
	}
}
