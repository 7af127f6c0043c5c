package onceplane_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/testenv"
)

const module = "github.com/onceplane/onceplane"

// folders are those at the top of the module. Each may import only itself and those after it. The root package is "".
var folders = []string{"e2e", "docs", "examples", "cmd", "onceplanetest", "", "server", "handlers", "resources", "lab", "idempotency", "etag", "internal"}

func position(t *testing.T, pkg string) int {
	t.Helper()
	folder, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(pkg, module), "/"), "/")
	require.Contains(t, folders, folder, "give %s a place, here and in docs/architecture.md", pkg)
	return slices.Index(folders, folder)
}

func goList(t *testing.T, args ...string) string {
	t.Helper()
	testenv.NeverCache()
	out, err := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...).Output()
	require.NoError(t, err)
	return string(out)
}

func TestImportsPointOneWay(t *testing.T) {
	packages := goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
	require.Contains(t, packages, module+"/resources/core ")
	for line := range strings.Lines(packages) {
		names := strings.Fields(line)
		pkg := names[0]
		for _, imported := range names[1:] {
			if strings.HasPrefix(imported, module) {
				assert.GreaterOrEqual(t, position(t, imported), position(t, pkg), "%s imports %s, which is above it", pkg, imported)
			}
		}
	}
}

func TestTheLabLinksNoEmulatorAndNoDatabase(t *testing.T) {
	linked := goList(t, "-deps", "./lab/...")
	require.Contains(t, linked, module+"/lab/wire\n")
	assert.NotRegexp(t, "gorm|sqlite|pgx", linked)

	// A test may start a database, to read what a real observer prints.
	linkedInTests := goList(t, "-deps", "-test", "./lab/...")
	assert.NotRegexp(t, module+"/(server|handlers|resources)", linkedInTests)
}
