//go:build linux

package install_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/testenv"
)

const ordersSpec = `openapi: 3.0.3
paths:
  /orders:
    post:
      parameters: [{name: Idempotency-Key, in: header}]
      responses: {201: {content: {application/json: {schema: {properties: {id: {type: integer}}}}}}}
`

// tryEachJob runs the commands for an API of the user's, outside any checkout. The binary's own mock is the upstream.
func tryEachJob(t *testing.T, binary string) {
	testenv.Program(t, "curl")
	dir := t.TempDir()
	spec := filepath.Join(dir, "orders.yaml")
	require.NoError(t, os.WriteFile(spec, []byte(ordersSpec), 0o600))
	upstream := regexp.MustCompile(`mock +(\S+)`).FindStringSubmatch(serve(t, binary, "--spec", spec).Greeting)[1]
	run := func(args, header string) string {
		return sh(t, dir, `"$BINARY" `+args+` -- bash -c 'curl -fsS --retry 1 --retry-all-errors -X POST `+header+` "$ONCEPLANE_API_URL/orders"' || echo "exit $?"`,
			"BINARY="+binary, "UPSTREAM="+upstream)
	}

	for _, target := range []string{`--upstream "$UPSTREAM"`, "--spec orders.yaml"} {
		assert.Regexp(t, `(?s)2 orders where one was meant.*exit 1$`, run("check --fault drop_after "+target, ""))
	}
	held := run(`probe --experiment race --upstream "$UPSTREAM"`, `-H "Idempotency-Key: $$-$RANDOM"`)
	assert.Contains(t, held, "held")
	assert.NotRegexp(t, `exit \d$`, held)
}
