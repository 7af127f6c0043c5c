package onceplane_test

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/testenv"
)

const module = "github.com/onceplane/onceplane"

// layer is a package's place in the order that docs/architecture.md gives, from the top. A directory's entry
// covers the packages under it that have none of their own.
func layer(t *testing.T, pkg string) int {
	layers := [][]string{
		{"e2e", "docs", "examples", "internal/dev"},
		{"cmd"},
		{"lab/check", "lab/probe", "cmd/onceplane/remote", "onceplanetest"},
		{"."},
		{"server"},
		{"handlers", "lab/proxy", "handlers/mock", "lab/port", "internal/origins"},
		{"resources/sandbox", "lab/openapi"},
		{"resources", "resources/objects"},
		{"resources/core"},
		{"resources/db", "lab/journal", "lab/fault", "lab/wire", "lab/verdict", "lab/contract"},
		{"resources/api", "internal/refusal", "internal/stall", "internal/suggest", "internal/visible", "idempotency", "etag"},
	}
	for dir := path.Join(".", strings.TrimPrefix(pkg, module)); ; dir = path.Dir(dir) {
		if i := slices.IndexFunc(layers, func(dirs []string) bool { return slices.Contains(dirs, dir) }); i >= 0 {
			return i
		}
		require.Contains(t, dir, "/", "give %s a layer, here and in docs/architecture.md", pkg)
	}
}

func TestImportsPointOneWay(t *testing.T) {
	testenv.NeverCache()
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	require.NoError(t, err)
	require.Contains(t, string(out), module+"/resources/core ")
	for line := range strings.Lines(string(out)) {
		names := strings.Fields(line)
		pkg, own := names[0], layer(t, names[0])
		for _, imported := range names[1:] {
			if strings.HasPrefix(imported, module) {
				assert.GreaterOrEqual(t, layer(t, imported), own, "%s imports %s, which is above it", pkg, imported)
			}
			if strings.HasPrefix(pkg, module+"/resources/sandbox/") {
				assert.NotContains(t, []string{module + "/resources/db", module + "/resources/api"}, imported, "%s knows neither an API nor the database", pkg)
			}
		}
	}
}

func TestTheLabAndTheHTTPHelpersLinkNoDatabase(t *testing.T) {
	for _, c := range []struct{ pkg, banned string }{
		{"./lab/wire", "gorm|sqlite|pgx|openapi|oapi"}, // with its test, which gets a verdict
		{"./handlers/problem", "gorm|sqlite|pgx"},
		{"./handlers/spec", "gorm|sqlite|pgx"},
	} {
		out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-test", c.pkg).Output()
		require.NoError(t, err)
		require.Contains(t, string(out), "net/http\n")
		assert.NotRegexp(t, c.banned, string(out), c.pkg)
	}
}
