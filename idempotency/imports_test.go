package idempotency_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/testenv"
)

func TestImportersBuildNoDatabaseAndNoEmulator(t *testing.T) {
	testenv.NeverCache()
	const module = "github.com/onceplane/onceplane"
	for pkg, unwanted := range map[string]string{
		"etag":                  `.`,
		"idempotency":           `gorm|sqlite|pgx|onceplane`,
		"idempotency/storetest": `gorm|sqlite|pgx|onceplane`,
		"idempotency/gormstore": `driver|sqlite|pgx|onceplane`,
	} {
		out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", module+"/"+pkg).Output()
		require.NoError(t, err)
		deps := strings.Fields(string(out))
		require.Contains(t, deps, module+"/"+pkg)
		allowed := []string{pkg}
		if pkg != "etag" {
			allowed = append(allowed, "idempotency", "internal/bom", "internal/coding")
		}
		for _, dep := range deps {
			if !slices.Contains(allowed, strings.TrimPrefix(dep, module+"/")) {
				assert.NotRegexp(t, unwanted, dep, "%s imports it", pkg)
			}
		}
	}
}
