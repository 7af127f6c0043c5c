package check_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

// reports runs a check, and returns its text and its three files.
func reports(t *testing.T, command []string, flags ...string) map[string]string {
	t.Helper()
	dir, args := t.TempDir(), append([]string{"check"}, flags...)
	formats := []string{"html", "junit", "json"}
	for _, format := range formats {
		args = append(args, "--"+format, filepath.Join(dir, format))
	}
	all := map[string]string{"text": rig.Run(t, append(append(args, "--"), command...)...).Stdout}
	for _, format := range formats {
		text, err := os.ReadFile(filepath.Join(dir, format))
		require.NoError(t, err)
		all[format] = string(text)
	}
	return all
}

func TestNoReportShowsASecretOfEnv(t *testing.T) {
	t.Parallel()
	command := append([]string{"sh", "-c", `printf '\033[%dm%s\033[0m %s\n' 31 "$API_KEY" "$DATABASE"; "$@"`, "hunter2-hunter2"}, client("never-retries")...)
	command = append([]string{"sh", "-c", `shift; "$@"`, "sh", "--db-password=sword fish"}, command...)
	all := reports(t, command, "--strict", "--fault=reject",
		"--env=API_KEY=hunter2-hunter2", "--env=DATABASE=postgres://app:swordfish@localhost/db", "--env=KEY_FILE=id.pem", "--env=API_TOKEN={token}")
	for format, text := range all {
		assert.NotContains(t, text, "hunter2", format)
		assert.NotRegexp(t, "sword ?fish", text, format)
		assert.NotContains(t, text, "[31m", format)
	}
	for _, words := range []string{`--env API_KEY="$API_KEY"`, `--env DATABASE="$DATABASE"`, "--env KEY_FILE=id.pem", "--env 'API_TOKEN={token}'", "| *** ***"} {
		assert.Contains(t, all["text"], words)
	}
}

func TestASecretIsHiddenInAWrongPathAndWhenEscaped(t *testing.T) {
	t.Parallel()
	all := reports(t, client("posts-to-address"), "--env=PASSWORD=p@ss/hunter2", "--env=ADDRESS={url}/hook/p%40ss%2Fhunter2")
	for format, text := range all {
		assert.NotContains(t, text, "hunter2", format)
	}
	assert.Contains(t, all["text"], "POST /hook/***")
}

func TestACheckThatEndsEarlyLeavesReportsThatSayWhy(t *testing.T) {
	t.Parallel()
	all := reports(t, client("careful"), "--fault=concurrent_edit")
	for _, format := range []string{"html", "junit", "json"} {
		assert.Contains(t, all[format], "concurrent_edit fits none of the writes", format)
	}
	page := reports(t, []string{"onceplane-no-such-client"})["html"]
	assert.Contains(t, page, "was not found on PATH")
	assert.NotContains(t, page, `class="mark good"`)
}
