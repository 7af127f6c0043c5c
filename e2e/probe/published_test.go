package probe_test

import (
	"bufio"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

// launch starts a server whose first line of output ends in its URL.
func launch(t *testing.T, command ...string) string {
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the end of the context has killed it
	line, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err, "%s did not start", command)
	return strings.TrimSpace(line[strings.LastIndex(line, " ")+1:])
}

func buildFiber(t *testing.T) string {
	if output, err := exec.CommandContext(t.Context(), "go", "-C", "fiber", "mod", "download").CombinedOutput(); err != nil {
		testenv.Missing(t, "Fiber could not be downloaded: "+string(output))
	}
	path := filepath.Join(t.TempDir(), "fiber")
	// Unlike `go build`, this keeps the linked binary in Go's build cache.
	output, err := exec.CommandContext(t.Context(), "go", "-C", "fiber", "run", "-exec=cp", ".", path).CombinedOutput()
	require.NoError(t, err, "%s", output)
	return path
}

// The manual's table is what this test expects. The source of each package confirms it:
//
//   - Fiber stores a response under the key alone, and compares no method, path or body. KeyScope keeps users apart.
//   - express-idempotency finds a record by the key alone. DefaultIntentValidator then compares the URL, the method, the
//     query and the body, but no header.
//   - @node-idempotency builds its cache key from the method, the path and the key, in getIdempotencyCacheKey. Its
//     fingerprint covers only the body.
func TestPublishedMiddleware(t *testing.T) {
	testenv.Slow(t)
	manual, pinned := rig.ReadFile(t, "../../docs/figures.md"), rig.ReadFile(t, "fiber/go.mod")+rig.ReadFile(t, "node/package.json")
	for name, command := range map[string]func(*testing.T) []string{
		"gofiber/fiber/v3":         func(t *testing.T) []string { return []string{buildFiber(t)} },
		"express-idempotency":      func(t *testing.T) []string { return []string{testenv.Node(t, "node"), "node/express.js"} },
		"@node-idempotency/nestjs": func(t *testing.T) []string { return []string{testenv.Node(t, "node"), "node/nest.js"} },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			row := regexp.MustCompile("(?m)^\\| `" + name + "` \\| (\\S+) \\| (.*) \\|$").FindStringSubmatch(strings.ReplaceAll(manual, "**", ""))
			require.NotNil(t, row)
			assert.Regexp(t, name+`( v|": ")`+regexp.QuoteMeta(row[1])+`\b`, pinned)
			flags := []string{"--other-user=X-User: bob", "--quick"}
			if strings.Contains(name, "fiber") {
				flags = append(flags, "--env=KEY_HEADER=X-Idempotency-Key")
			}

			got := probe(t, launch(t, command(t)...), "sh shop.sh", flags...)

			t.Logf("\n%s", got.Stdout)
			var outcomes []string
			for _, run := range got.Runs {
				if run.Outcome == "held" && len(run.Findings) > 0 {
					run.Outcome = "warning"
				}
				outcomes = append(outcomes, run.Outcome)
			}
			assert.Equal(t, row[2], strings.Join(outcomes, " | "))
		})
	}
}
