//go:build unix

// Package manual_test runs the sh blocks of the README and the docs, each with bash, beside a server of its
// own that stands in for the one on port 8470. A block that names a relative path runs in the repository's
// root, and any other in an empty folder. A comment on the line before a block changes how:
//
//	<!-- test: serves -->       it starts a server, which must answer and is then stopped
//	<!-- test: exits 1 -->      it must end with that exit code, and not 0
//	<!-- test: with ARGS -->    the arguments are added to its last line, to keep it short
//	<!-- test: not run … -->    it is left out, for the reason given
package manual_test

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

const root = "../.."

// pages returns each page's text, by its path from the root.
func pages(t *testing.T) map[string]string {
	texts := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md"} {
		paths, err := filepath.Glob(filepath.Join(root, pattern))
		require.NoError(t, err)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			texts[strings.TrimPrefix(path, root+"/")] = string(text)
		}
	}
	require.Contains(t, texts, "README.md")
	return texts
}

var block = regexp.MustCompile("(?ms)^(?:<!-- test: ([^\n]*) -->\n)?```sh\n(.*?)\n```$")

func TestCommandsWorkAsWritten(t *testing.T) {
	for page, text := range pages(t) {
		for i, found := range block.FindAllStringSubmatch(text, -1) {
			if note, script := found[1], found[2]; !strings.HasPrefix(note, "not run") {
				t.Run(fmt.Sprint(page, "/", i+1), func(t *testing.T) {
					t.Parallel()
					run(t, note, script)
				})
			}
		}
	}
}

// slowScript matches the blocks that link a binary of their own or run a benchmark.
var slowScript = regexp.MustCompile(`go (install|test) |/bench\b`)

func run(t *testing.T, note, script string) {
	if slowScript.MatchString(script) {
		testenv.Slow(t)
	}
	for _, program := range []string{"curl", "npm", "java"} {
		if strings.Contains(script, program+" ") {
			testenv.Program(t, program)
		}
	}
	verb, argument, _ := strings.Cut(note, " ")
	require.Contains(t, []string{"", "serves", "exits", "with"}, verb)
	if verb == "serves" {
		serves(t, script)
		return
	}
	want := 0
	if verb == "exits" {
		want, _ = strconv.Atoi(argument)
	} else {
		script += " " + argument
	}
	server := rig.Serve(t)
	cmd := bash(t, strings.ReplaceAll(script, "http://127.0.0.1:8470", server.URL))
	cmd.Env = append(cmd.Env, "ONCEPLANE_URL="+server.URL)

	output, _ := cmd.CombinedOutput()

	assert.Equal(t, want, cmd.ProcessState.ExitCode(), "%s\n%s", script, output)
	assert.NotRegexp(t, `"request_id".*"status":4\d\d|"status":4\d\d.*"request_id"`, string(output), "curl exits 0 on a refusal")
}

func serves(t *testing.T, script string) {
	cmd := bash(t, script)
	cmd.Env = append(cmd.Env, "ONCEPLANE_ADDR=127.0.0.1:0")
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	defer func() {
		_ = cmd.Cancel()
		_ = cmd.Wait()
	}()

	first, err := bufio.NewReader(stdout).ReadString('\n')

	require.NoError(t, err)
	url := strings.TrimSpace(strings.TrimPrefix(first, "onceplane listening on "))
	assert.Zero(t, rig.NewClient(t, url, "demo", "pc_local").Count("/volume/volumes"))
}

// bash has the binary under test on its PATH, installs into a folder of its own, and stops at any failure.
func bash(t *testing.T, script string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 8*time.Minute)
	t.Cleanup(cancel)
	bin := t.TempDir()
	require.NoError(t, os.Symlink(rig.Binary(), filepath.Join(bin, "onceplane")))
	cmd := exec.CommandContext(ctx, testenv.Program(t, "bash"), "-euo", "pipefail", "-c", script)
	cmd.Env = rig.Command(ctx).Env
	cmd.Env = append(cmd.Env, "PATH="+bin+":"+os.Getenv("PATH"), "GOBIN="+t.TempDir())
	if cmd.Dir = t.TempDir(); regexp.MustCompile(`\s\.(/|\s|$)`).MatchString(script) {
		cmd.Dir = root
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

var link = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]+))?\)`)

func TestLinksLeadSomewhere(t *testing.T) {
	texts := pages(t)
	for page, text := range texts {
		for _, found := range link.FindAllStringSubmatch(text, -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(found[1], filepath.Base(page)))
			_, err := os.Stat(filepath.Join(root, target))
			assert.NoError(t, err, page)
			if heading := found[2]; heading != "" {
				assert.True(t, regexp.MustCompile(`(?im)^#+ \W*`+strings.ReplaceAll(heading, "-", `\W+`)+`\W*$`).MatchString(texts[target]),
					"%s links to %s#%s", page, target, heading)
			}
		}
	}
}

// A test in e2e/check holds docs/check.md to the real output.
func TestReadmeQuotesTheManualsReport(t *testing.T) {
	texts := pages(t)
	quoted := regexp.MustCompile("(?s)```text\n(.*?)```").FindStringSubmatch(texts["README.md"])

	require.NotNil(t, quoted)
	assert.Contains(t, texts["docs/check.md"], quoted[1])
}
