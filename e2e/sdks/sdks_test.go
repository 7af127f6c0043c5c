//go:build unix

package sdks_test

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/testenv"
)

// An sdk is a published client, and what its source says that it does.
type sdk struct {
	name  string
	api   api
	write string // the name that the check must give to its create
	// unsafe and gaveUp are the scenarios that end so. It recovers in all others.
	unsafe, gaveUp string
	// ignoresRetryAfter allows that warning. It cannot be required, as a busy machine makes any retry late.
	ignoresRetryAfter bool
}

var goSDKs = []sdk{
	{name: "aws-sdk-go-v2", api: secretsManagerAPI, write: "CreateSecret", ignoresRetryAfter: true,
		gaveUp: "truncate"},
	{name: "stripe-go", api: stripeAPI, write: "POST /v1/customers", ignoresRetryAfter: true,
		gaveUp: "error_after reject throttle drop_then_throttle error_during"},
	{name: "hcloud-go", api: hetznerAPI, write: "POST /v1/floating_ips",
		unsafe: "bad_gateway", gaveUp: "drop_before drop_after truncate error_after reject throttle unavailable hang"},
	{name: "godo", api: digitalOceanAPI, write: "POST /v2/droplets",
		unsafe: "drop_after error_after bad_gateway hang drop_then_outage", gaveUp: "truncate"},
}

var nodeSDKs = []sdk{
	{name: "stripe", api: stripeAPI, write: "POST /v1/customers", ignoresRetryAfter: true,
		gaveUp: "truncate throttle drop_then_throttle"},
	{name: "openai", api: openAIAPI, write: "POST /v1/vector_stores",
		unsafe: "drop_after error_after bad_gateway hang", gaveUp: "truncate"},
	{name: "square", api: squareAPI, write: "POST /v2/payments",
		gaveUp: "drop_before drop_after truncate drop_then_throttle hang"},
}

func TestGoSDKs(t *testing.T) {
	t.Parallel()
	clients := buildGoClients(t)
	for _, s := range goSDKs {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			s.judge(t, clients, s.name)
		})
	}
}

func TestNodeSDKs(t *testing.T) {
	t.Parallel()
	node := testenv.Node(t, "node")
	for _, s := range nodeSDKs {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			s.judge(t, node, filepath.Join("node", s.name+".js"))
		})
	}
}

func buildGoClients(t *testing.T) string {
	testenv.Slow(t)
	if output, err := exec.CommandContext(t.Context(), "go", "-C", "goclients", "mod", "download").CombinedOutput(); err != nil {
		testenv.Missing(t, "the Go SDKs could not be downloaded: "+string(output))
	}
	path := filepath.Join(t.TempDir(), "goclients")
	// Unlike `go build`, this keeps the linked binary in Go's build cache.
	output, err := exec.CommandContext(t.Context(), "go", "-C", "goclients", "run", "-exec=cp", ".", path).CombinedOutput()
	require.NoError(t, err, "%s", output)
	return path
}

// judge checks the client, and holds the report against what the server really made.
func (s sdk) judge(t *testing.T, command ...string) {
	upstream := serve(t, s.api)

	got := check(t, upstream.url, command, "--jobs=4")

	outcomes := got.outcomes(s.write)
	assert.Equal(t, s.unsafe, outcomes["unsafe"])
	assert.Equal(t, s.gaveUp, outcomes["gave-up"])
	assert.Empty(t, got.Clean.Findings)
	var accusations []string
	for _, r := range got.Runs {
		assert.Contains(t, []string{"recovered", "gave-up", "unsafe"}, r.Outcome, r.Fault)
		if r.Operation != s.write {
			assert.Equal(t, "reject", r.Fault, "%s is a read", r.Operation)
		}
		for _, f := range r.Findings {
			switch f.Rule {
			case "gave-up":
				assert.Equal(t, "gave-up", r.Outcome, r.Fault)
			case "retry-after-ignored":
				assert.True(t, s.ignoresRetryAfter, f.Message)
			default:
				assert.Equal(t, "unsafe unsafe-retry observed", r.Outcome+" "+f.Rule+" "+f.Evidence, r.Fault)
				accusations = append(accusations, f.Message)
			}
		}
	}
	duplicates := upstream.duplicates()
	assert.Len(t, accusations, len(duplicates))
	for _, ids := range duplicates {
		assert.True(t, slices.ContainsFunc(accusations, func(message string) bool {
			return strings.Contains(message, ids[0]) && strings.Contains(message, ids[1])
		}), "no finding shows both of %s", ids)
	}
	assert.Equal(t, min(len(duplicates), 1), got.exit)
}
