package cloud_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane"
	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

const typescriptDir = "clients/typescript"

func run(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s %s:\n%s", program, args, output)
	return string(output)
}

// workshop copies a client's sources to a folder beside them, with the spec as it is published.
func workshop(t *testing.T, parent, sources string) string {
	t.Helper()
	dir, err := os.MkdirTemp(parent, "_build") //nolint:usetesting // its imports resolve only from within the tree
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(dir)) })
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join(parent, sources))))
	rig.WriteFile(t, filepath.Join(dir, "openapi.yaml"), onceplane.Spec())
	return dir
}

// runClient runs a program that takes a volume through its life, and says what it sees.
func runClient(t *testing.T, dir, program string, args ...string) {
	t.Helper()
	server := rig.Serve(t, "--operation-delay=50ms")

	output := run(t, dir, []string{"ONCEPLANE_URL=" + server.URL}, program, args...)

	assert.Equal(t, "created data available\nupdated renamed\nstale PRECONDITION_FAILED\ndeleted 404\n", output)
	assert.Equal(t, 2, server.Client().Count("/operations"))
}

func TestAGeneratedGoClientManagesAVolume(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	dir := workshop(t, "clients", "testdata")
	run(t, dir, nil, "go", "tool", "-modfile", "../../../../tools/go.mod", "oapi-codegen",
		"-package", "main", "-generate", "types,client", "-o", "client.gen.go", "openapi.yaml")
	run(t, dir, nil, "go", "build", "-o", "client.exe", ".")
	runClient(t, dir, "./client.exe")
}

func TestAGeneratedTypeScriptClientManagesAVolume(t *testing.T) {
	t.Parallel()
	node := testenv.Node(t, typescriptDir)
	dir := workshop(t, typescriptDir, "src")
	run(t, dir, nil, node, "../node_modules/openapi-typescript/bin/cli.js", "openapi.yaml", "--output=schema.d.ts")
	run(t, dir, nil, node, "../node_modules/typescript/bin/tsc", "--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022", "main.ts")
	runClient(t, dir, node, "main.js")
}

func TestTheSpecPassesRedoclysLinter(t *testing.T) {
	t.Parallel()
	node := testenv.Node(t, typescriptDir)
	run(t, typescriptDir, []string{"REDOCLY_TELEMETRY=off", "REDOCLY_SUPPRESS_UPDATE_NOTICE=true"},
		node, "node_modules/@redocly/cli/bin/cli.js", "lint", "--config=redocly.yaml", "../../../../openapi.yaml")
}
