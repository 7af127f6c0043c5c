// Package docs_test holds the manual against the code.
package docs_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// rows returns the cells of a section's table, heading first.
func rows(section string) (table [][]string) {
	for line := range strings.Lines(section) {
		if cells, ok := strings.CutPrefix(strings.TrimSpace(line), "| "); ok {
			table = append(table, strings.Split(strings.TrimSuffix(cells, " |"), " | "))
		}
	}
	return table
}

func declaredTests(t *testing.T, dirs ...string) map[string]bool {
	declaration, names := regexp.MustCompile(`(?m)^func (Test\w+)\(`), map[string]bool{}
	for _, dir := range dirs {
		require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Name() == "node_modules" {
				return fs.SkipDir
			}
			if err != nil || !strings.HasSuffix(path, "_test.go") {
				return err
			}
			source, err := os.ReadFile(path)
			for _, match := range declaration.FindAllSubmatch(source, -1) {
				names[string(match[1])] = true
			}
			return err
		}))
	}
	return names
}

func TestEveryRuleOfEveryDialectNamesATestThatExists(t *testing.T) {
	page, err := os.ReadFile("dialects.md")
	require.NoError(t, err)
	sections, declared := strings.Split(string(page), "\n## "), declaredTests(t, "../idempotency", "../e2e")

	sideBySide := rows(sections[1])
	require.NotEmpty(t, sideBySide)

	tested := map[string][]string{} // by section, its rules
	for _, section := range sections[2:] {
		title, _, _ := strings.Cut(section, "\n")
		for _, row := range rows(section)[1:] {
			require.Len(t, row, 2)
			tested[title] = append(tested[title], row[0])
			for name := range strings.SplitSeq(row[1], ", ") {
				assert.True(t, declared[strings.Trim(name, "`")], "%s, %s: there is no test %s", title, row[0], name)
			}
		}
	}
	for _, dialect := range []string{"Platform", "Metered", "Repeatable", "ClientToken"} {
		for _, row := range sideBySide[1:] {
			assert.Contains(t, tested[dialect], row[0], dialect)
		}
	}
}
