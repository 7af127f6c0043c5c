package inspect_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/inspect"
	"github.com/onceplane/onceplane/lab/openapi/source"
)

func TestWhatIsNotEnforcedIsListedAndIsNoWarning(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "spec.yaml")
	const text = "openapi: 3.1.0\npaths: {/a: {get: {parameters: [{name: to, in: query, schema: {format: email}}]}}}"
	require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
	spec, err := openapi.Load(source.Files{Spec: file}, infer.Hints{})
	require.NoError(t, err)

	var overview, report strings.Builder
	require.NoError(t, inspect.Overview(&overview, spec))
	require.NoError(t, inspect.JSON(&report, spec))
	assert.Contains(t, overview.String(), "Not enforced\n  format is not enforced for email\n")
	assert.Regexp(t, `"warnings": \[\],\s*"not_enforced": \[\s*"format is not enforced for email"`, report.String())
}
