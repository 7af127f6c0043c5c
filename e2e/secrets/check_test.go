package secrets_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/secret/secrettest"
	"github.com/onceplane/onceplane/internal/testenv"
)

// client prints all that it is given and all that it gets. It retries its write, with a key only if ORDER is set.
const client = `cd "$(dirname "$0")"
printf '%s\n' "$@" "$SHOP_PASSWORD" "$STRIPE_KEY_2" "$DATABASE" "$CONNECTION" "$CHAT" "$ALERT_WEBHOOK_URL" "$HEADER" | tr '\n' ' '
tr '\n' ' ' <output
call() { curl -gfsS --noproxy '*' -H @headers -H 'Content-Type: application/json' "$@"; }
for body in body*; do call -X GET --data-binary @$body "$ONCEPLANE_API_URL/users"; done
for path in $(cat paths); do call "$ONCEPLANE_API_URL$path"; done
write() { call -H "Idempotency-Key:$ORDER" --data-binary @body0 "$ONCEPLANE_API_URL$(cat target)"; }
write || write
`

// plantedRun returns the flags and the command of a run that has a secret of every form.
func plantedRun(t *testing.T, p *secrettest.Planter, target string) []string {
	dir := t.TempDir()
	files := map[string]string{
		"client.sh": client,
		"target":    p.Plant(target),
		"headers":   p.Plant("X-Api-Key: {token}\nAuthorization: Bearer {token}\n"),
		"paths":     strings.Join(p.PlantEach(secrettest.Paths()), "\n"),
		"output":    strings.Join(p.PlantEach(secrettest.JSONBodies()), "\n"),
		"body0":     `{"name": "ann", "all": [` + strings.Join(p.PlantEach(secrettest.JSONBodies()), ", ") + `]}`,
	}
	for name, text := range files {
		rig.WriteFile(t, filepath.Join(dir, name), text)
	}
	flags := []string{"--setup", p.Plant(secrettest.ShellLine)}
	for _, variable := range p.PlantEach(secrettest.Variables()) {
		flags = append(flags, "--env", variable)
	}
	arguments := strings.Split(strings.Join(p.PlantEach(secrettest.Arguments()), "|"), "|")
	return slices.Concat(flags, []string{"--", "sh", filepath.Join(dir, "client.sh"), "--customer", "cus_NffrFeUfNVxHib"}, arguments)
}

// allThatIsWritten runs the binary with every kind of report.
func allThatIsWritten(t *testing.T, args ...string) map[string]string {
	dir := t.TempDir()
	kinds := []string{"json", "junit", "html"}
	all := []string{args[0]}
	for _, kind := range kinds {
		all = append(all, "--"+kind+"="+filepath.Join(dir, kind))
	}
	result := rig.Run(t, append(all, args[1:]...)...)
	written := map[string]string{"terminal": result.Stdout + result.Stderr}
	for _, kind := range kinds {
		require.FileExists(t, filepath.Join(dir, kind), written["terminal"])
		written[kind] = rig.ReadFile(t, filepath.Join(dir, kind))
	}
	return written
}

func TestNoReportHasASecret(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "curl")
	p := secrettest.New(5)
	upstream := "--upstream=" + echoingServer(t, p.Plant(`"access_token": "{token}"`))
	otherUser := "--other-user=" + p.Plant("X-Api-Key: {token}")
	run := func(target string, start ...string) []string { return append(start, plantedRun(t, p, target)...) }
	for name, args := range map[string][]string{
		"a check of an upstream": run("/token/{token}/orders", "check", upstream, "--fault=drop_after"),
		"a check of a mock":      run("/users", "check", "--spec", shop, "--fault=drop_after"),
		"a probe":                run("/api/webhooks/1/{token}", "probe", upstream, otherUser, "--env=ORDER=order-1"),
		"a command that fails":   run("/key/{token}/none", "check", "--spec", shop),
		"a setup that fails": {
			"check", "--setup", p.Plant("set -x; false --password '{password}' {card}"), "--", "true",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			written := allThatIsWritten(t, args...)
			for kind, text := range written {
				assert.Empty(t, p.Leaks(text), kind)
			}
			assert.Contains(t, written["terminal"], "***")
			if name == "a check of an upstream" {
				assert.Contains(t, written["terminal"], "POST /token/{id}/orders")
				assert.Contains(t, written["terminal"], "--customer cus_NffrFeUfNVxHib")
				assert.Contains(t, written["html"], "ord_")
			}
		})
	}
}

// A program's output is kept from its end, and a secret may stand across the cut.
func TestOutputThatIsCutShortHasNoHalfOfASecret(t *testing.T) {
	t.Parallel()
	p := secrettest.New(6)
	long := p.Plant(strings.Repeat("{token}", 20))
	for _, show := range []string{`printf '%s ' "$SHOP_TOKEN"`, `echo "$SHOP_TOKEN"`} {
		script := `i=0; while test $((i += 1)) -le 300; do ` + show + `; done; exit 1`
		for kind, text := range allThatIsWritten(t, "check", "--env", "SHOP_TOKEN="+long, "--", "sh", "-c", script) {
			assert.Empty(t, p.Leaks(text), kind)
		}
	}
}

var repeatLine = regexp.MustCompile(`(?s)onceplane check .*?[^\\]\n`)

func TestAPastedRepeatLineWorksOnceItsVariablesAreSet(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "curl")
	p := secrettest.New(7)
	values := p.PlantEach([]string{"{password}", "{password}", "{token}", "{token}"})
	script := filepath.Join(t.TempDir(), "client.sh")
	rig.WriteFile(t, script, `echo "$SHOP_KEY $* $(cat "$ONCEPLANE_RUN_DIR/setup")" >"$0.got"
		write() { curl -fsS --noproxy '*' -d '' "$ONCEPLANE_API_URL/orders"; }; write || write`)
	first := rig.Run(t, "check", "--upstream", echoingServer(t, `"a": 1`), "--fault=drop_after", "--env", "SHOP_KEY="+values[0],
		"--setup", `echo DB_TOKEN=`+values[2]+` >"$ONCEPLANE_RUN_DIR/setup"`,
		"--", "sh", script, "--password", values[1], "--pin", "12", "https://chat.test/api/webhooks/1/"+values[3])
	require.Equal(t, 1, first.Exit, first.Stdout+first.Stderr)
	require.Empty(t, p.Leaks(first.Stdout))
	got := rig.ReadFile(t, script+".got")
	require.NoError(t, os.Remove(script+".got"))

	shell := exec.CommandContext(t.Context(), "sh", "-c", `onceplane() { "$BINARY" "$@"; }; `+repeatLine.FindString(first.Stdout))
	shell.Env = rig.Command(t.Context()).Env
	shell.Env = append(shell.Env, "BINARY="+rig.Binary(),
		"SHOP_KEY="+values[0], "PASSWORD="+values[1], "PIN=12", "DB_TOKEN="+values[2], "WEBHOOK="+values[3])
	output, _ := shell.CombinedOutput() // it fails, as the first did
	assert.Equal(t, 1, shell.ProcessState.ExitCode(), string(output))
	assert.Equal(t, got, rig.ReadFile(t, script+".got"))
}
