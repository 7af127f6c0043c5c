package check_test

import (
	"path/filepath"
	"regexp"
	"strings"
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
		text := rig.ReadFile(t, filepath.Join(dir, format))
		all[format] = text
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

func TestSecretsOfTheCommandLineBecomeVariablesThatRepeatTheRun(t *testing.T) {
	t.Parallel()
	const hook = "https://chat.test/api/webhooks/1234/Zx81kQm4Tt7vB2nLw9Rc"
	// The command shows its secrets, and works only with the right ones.
	const text = `echo "$*" "$CHAT_URL"; test "$(printf %s "$2$4" | wc -c)" = 34 && shift 5 && "$@"`
	command := append([]string{
		"sh", "-c", text, "sh", "--password", "tr0ub4dor3", "--api-key", "sk_live_4eC39HqLyjWDarjt", "postgres://u:c0rrecthorse@db.test/x",
	}, client("never-retries")...)
	all := reports(t, command, "--strict", "--fault=reject", "--env=CHAT_URL="+hook,
		"--setup=DB_PASSWORD=batt3rystaple true curl -u bob:hunter2")
	for format, shown := range all {
		assert.NotRegexp(t, "tr0ub4dor|4eC39|c0rrecthorse|batt3ry|hunter2|Zx81kQm", shown, format)
		if format != "text" {
			assert.NotContains(t, shown, "wc -c", "%s has the command", format)
		}
	}

	_, set, _ := strings.Cut(all["text"], "  Set  ")
	set, _, _ = strings.Cut(set, "for the")
	names := regexp.MustCompile(`[A-Z][A-Z_\d]+`).FindAllString(set, -1)
	values := []string{hook, "batt3rystaple", "hunter2", "tr0ub4dor3", "sk_live_4eC39HqLyjWDarjt", "c0rrecthorse"}
	require.Len(t, names, len(values), all["text"])
	var env []string
	for i, name := range names {
		env = append(env, name+"="+values[i])
	}
	got := checked{Result: rig.Result{Stdout: all["text"]}}
	assert.Regexp(t, `FAIL  1 run in \S+: 1 gave-up`, repeated(t, got, env...))
	assert.Contains(t, repeated(t, got), "fails even with no fault")
}
