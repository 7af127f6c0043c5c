package check_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func TestAFlagThatWouldHaveNoEffectIsRefused(t *testing.T) {
	t.Parallel()
	const upstream = "--upstream=http://127.0.0.1:9"
	for line, want := range map[string]string{
		"check " + upstream + " " + upstream + " -- true":       "--upstream is given twice",
		"probe " + upstream + " --jobs=1 --jobs=2 -- true":      "--jobs is given twice",
		"serve --addr=127.0.0.1:0 --spec=a.yaml --spec=b.yaml":  "--spec is given twice",
		"--addr=127.0.0.1:0 --addr=127.0.0.1:0":                 "--addr is given twice",
		"check --upstream= -- true":                             "--upstream is empty",
		"inspect a.yaml --json --operation=createPet":           "--operation has no effect with --json",
		"probe " + upstream + " --thorough --occurrence=2 true": "--thorough has no effect with --occurrence",
		"check --key=header:X-Key -- true":                      "need --upstream or --spec",
		"check --env=BASE={api} -- true":                        "{api} needs --upstream or --spec",
		"check " + upstream + " --env=BASE={url} -- true":       "{url} is the emulator's",
	} {
		got := rig.Run(t, strings.Fields(line)...)
		assert.Equal(t, 2, got.Exit, line)
		assert.Contains(t, got.Stderr, want)
	}
}

func TestAUsageErrorWritesNothing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	script := filepath.Join(dir, "client.sh")
	rig.WriteFile(t, script, "exit 0\n")
	for _, arguments := range [][]string{
		{"--json", script},
		{"--json", script, "--", "true"},
		{"--skip=drop-after", "--", "true"},
		{"--spec=missing.yaml", "--", "true"},
		{"--html", filepath.Join(dir, "no", "folder"), "--", "true"},
	} {
		got := rig.Run(t, slices.Concat([]string{"check", "--junit", filepath.Join(dir, "new.xml")}, arguments)...)
		assert.Equal(t, 2, got.Exit, arguments)
		assert.NoFileExists(t, filepath.Join(dir, "new.xml"), arguments)
		text := rig.ReadFile(t, script)
		assert.Equal(t, "exit 0\n", text, arguments)
	}
}

func TestAReportOnStandardOutputIsAddedToALog(t *testing.T) {
	t.Parallel()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	defer log.Close()
	_, err = log.WriteString("an earlier line\n")
	require.NoError(t, err)
	cmd := rig.Command(t.Context(), "check", "--json=/dev/stdout", "--", "true")
	cmd.Stdout = log
	require.Error(t, cmd.Run(), "the command makes no request")

	text := rig.ReadFile(t, log.Name())
	assert.Regexp(t, `(?s)^an earlier line\n.*INCONCLUSIVE.*"result": "inconclusive"`, text)
	assert.NotContains(t, text, "did not finish")
}
