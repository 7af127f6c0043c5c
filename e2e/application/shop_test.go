//go:build unix

package application_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/testenv"
)

// newShop is examples/shop, once it has been built.
func newShop(t *testing.T) app {
	testenv.Program(t, "sqlite3")
	a := newFolder(t, "examples/shop")
	for _, name := range []string{"onceplane.yaml", "buy.sh"} {
		a.write(name, app{t, shopFolder}.read(name))
	}
	return a
}

func TestTheShopChargesTwiceAsTheManualShows(t *testing.T) {
	t.Parallel()
	quoted := regexp.MustCompile("(?s)```text\n(.*?)```").FindStringSubmatch(app{t, "../../docs"}.read("application.md"))
	require.NotNil(t, quoted)

	got := newShop(t).check("--fault=drop_then_outage")

	assert.Equal(t, 1, got.Exit)
	for _, part := range regexp.MustCompile(`\s*…\s*`).Split(flowing(quoted[1]), -1) {
		assert.Contains(t, flowing(got.Stdout), part)
	}
	assert.Contains(t, flowing(got.Stdout), "Derive the key from the caller's key")
}

// The shop's client speaks HTTP/2 where it is offered, and reads an error to its end.
func TestAnErrorDuringTheWorkReachesTheShopThroughItsFixedHost(t *testing.T) {
	t.Parallel()

	got := newShop(t).check("--fault=error_during", "--operation=POST /charges")

	assert.Equal(t, map[string]string{"error_during": "unsafe"}, got.outcomes())
}

func TestTheCuredShopPasses(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()

	got := newShop(t).check("--env=SHOP_CURED=1", "--jobs=4")

	assert.Equal(t, 0, got.Exit)
	assert.Greater(t, len(got.Runs), 20)
	assert.NotContains(t, got.Stdout, "key-repeated", "to run the job again with its keys is right")
}
