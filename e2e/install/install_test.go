//go:build linux

// Package install_test installs Onceplane in the ways that the docs offer. Each is a build from nothing,
// which takes minutes, so they are in the slow tier.
package install_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

const module = "github.com/onceplane/onceplane"

func sh(t *testing.T, dir, script string, env ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", script)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), env...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	require.NoError(t, err, "%s\n%s%s", script, output, &stderr)
	return strings.TrimSpace(string(output))
}

// repository returns a new git repository that holds the working tree's files.
func repository(t *testing.T) string {
	testenv.Slow(t)
	testenv.NeverCache()
	dir := t.TempDir()
	sh(t, "../..", `git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -x -C "$COPY"
		cd "$COPY"; git init -q -b main; git add -A; git -c user.name=test -c user.email=test@example.com commit -qm copy`, "COPY="+dir)
	return dir
}

// fromGit is the environment of a user who has set git up as docs/emulator.md says. It has a module cache
// of its own, fed from the real one, so that the copy of the repository is gone with the test.
func fromGit(t *testing.T) []string {
	repo := repository(t)
	cache := sh(t, repo, "go mod download && go env GOMODCACHE")
	return []string{
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + repo + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
		"GOPRIVATE=github.com/onceplane", "GOPROXY=file://" + cache + "/cache/download", "GOSUMDB=off",
		"GOMODCACHE=" + t.TempDir(), "GOFLAGS=" + os.Getenv("GOFLAGS") + " -modcacherw -trimpath",
	}
}

// serve starts a server in a process group of its own, as a shell starts a job.
func serve(t *testing.T, binary string, args ...string) *rig.Server {
	cmd := exec.Command(binary, append(args, "--addr=127.0.0.1:0")...)
	cmd.Dir = t.TempDir()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	server := rig.Start(t, cmd)
	t.Cleanup(func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }) // it fails if all have ended
	return server
}

func TestInstallsFromAGitURL(t *testing.T) {
	env := fromGit(t)
	file := filepath.Join(t.TempDir(), "cloud.db")
	key := rig.NewKey()
	var answers []string
	for compiler, driver := range map[string]string{"CGO_ENABLED=1": "mattn/go-sqlite3", "CGO_ENABLED=0": "modernc.org/sqlite"} {
		bin := t.TempDir()

		sh(t, bin, "go install "+module+"/cmd/onceplane@main", append(env, compiler, "GOBIN="+bin)...)

		assert.Contains(t, sh(t, bin, "go version -m onceplane"), driver)
		assert.Regexp(t, `^onceplane v0\.0\.0-\d{14}-`, sh(t, bin, "./onceplane version"))
		server := serve(t, filepath.Join(bin, "onceplane"), "--db", file)
		answers = append(answers, server.Client().Post("/volume/volumes", `{"name": "data", "size_gb": 1}`, key).Operation().ID)
		assert.Zero(t, server.Stop(os.Interrupt))
		tryEachJob(t, filepath.Join(bin, "onceplane"))
	}
	assert.Equal(t, answers[0], answers[1], "each build reads the other's file")
}

func TestAnotherModuleImportsTheMiddlewareAlone(t *testing.T) {
	env := fromGit(t)
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "main.go"), []byte(`package main

import (
	"fmt"

	"`+module+`/etag"
	"`+module+`/idempotency"
)

func main() { fmt.Println(idempotency.Platform().Name, len(etag.New("a", 1)) > 0) }
`), 0o600))

	output := sh(t, dir, "go mod init example.com/app; go get "+module+"/idempotency@main; go run .", env...)

	assert.Equal(t, "platform true", output)
	built := sh(t, dir, "go list -deps -f '{{if not .Standard}}{{.ImportPath}}{{end}}' .", env...)
	assert.NotRegexp(t, "gorm|sqlite|kin-openapi|"+module+"/(server|handlers|resources|lab)", built)
	assert.NotContains(t, regexp.MustCompile(`internal/(bom|coding)\n`).ReplaceAllString(built, ""), module+"/internal",
		"of the leaves it needs only those that read a body")
}
