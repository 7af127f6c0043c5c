package probe_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

func manualQuotes(t *testing.T, texts ...string) {
	manual := rig.OneLine(rig.ReadFile(t, "../../docs/probe.md"))
	for _, text := range texts {
		assert.True(t, strings.Contains(manual, text), "the manual lacks %q", text) //nolint:testifylint // Contains would print the whole page
	}
}

func TestTheExampleIsBrokenUntilItIsCured(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const script = "sh ../../examples/server/order.sh"

	racy := probe(t, launch(t, rig.Build(t, "examples/server/racy"), "-addr=127.0.0.1:0"), script, bob)
	cured := probe(t, launch(t, rig.Build(t, "examples/server/cured"), "-addr=127.0.0.1:0"), script, bob)

	assert.Equal(t, 1, racy.Exit)
	require.Equal(t, []string{"race"}, racy.with("broken"), racy.Stdout)
	manualQuotes(t, racy.Runs[1].Message, racy.Runs[1].Findings[0].Cause, racy.Runs[1].Findings[0].Fix)
	assert.Zero(t, cured.Exit)
	assert.Empty(t, cured.findings(), cured.Stdout)
	assert.Equal(t, []string{"disconnect", "other-operation"}, cured.with("inconclusive"))
}

func TestTheExampleReceiverCreditsTwiceUntilItIsCured(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const script = "sh ../../examples/server/paid.sh"
	flags := []string{"--observe=curl -fsS --noproxy '*' $ONCEPLANE_UPSTREAM_URL/credits", "--settle=200ms", threeRounds}
	webhook := rig.Build(t, "examples/server/webhook")

	flawed := probe(t, launch(t, webhook, "-addr=127.0.0.1:0"), script, flags...)
	cured := probe(t, launch(t, webhook, "-addr=127.0.0.1:0", "-cured"), script, flags...)

	require.Len(t, flawed.findings(), 1, flawed.Stdout)
	manualQuotes(t, flawed.Runs[0].Message, flawed.findings()[0].Message, flawed.findings()[0].Fix)
	assert.Equal(t, []string{"disconnect", "race", "replay"}, cured.with("held"), cured.Stdout)
}

func TestTheShopIsProbedFromTheFileThatChecksIt(t *testing.T) {
	testenv.Slow(t)
	testenv.Program(t, "sqlite3")
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("../../examples/shop")))
	require.NoError(t, os.Rename(rig.Build(t, "examples/shop"), filepath.Join(dir, "shop")))
	args := []string{"probe", "--config", filepath.Join(dir, "onceplane.yaml"), threeRounds, "--other-user=X-Customer: bob@example.test"}

	flawed := reportOf(t, args...)
	cured := reportOf(t, append(args, "--env=SHOP_CURED=1")...)

	assert.Equal(t, []string{"replay"}, flawed.with("broken"), flawed.Stdout)
	assert.Zero(t, cured.Exit, cured.Stdout)
	assert.Empty(t, cured.findings(), cured.Stdout)
	assert.Equal(t, []string{"other-operation"}, cured.with("inconclusive"))
	assert.Contains(t, cured.with("held"), "crash")
}
