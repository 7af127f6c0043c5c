package cloud_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func TestAnyKeyButAUUIDIsAValidationError(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	for _, key := range []string{"", "order-7", strings.Repeat("k", 300), "a\tb"} {
		assert.Equal(t, []string{"Idempotency-Key"}, wrongFields(p.Post(invitations, `{"email": "new@example.com"}`, rig.Key(key))), key)
	}
	assert.Zero(t, p.count(invitations))
}

func TestARetryWithAnotherQueryIsReplayed(t *testing.T) {
	t.Parallel()
	const body = `{"name": "main"}`
	p, sandbox := newSandbox(t, rig.Shared(t), "")
	key := rig.NewKey()
	sandbox.Arm("createNetwork", "drop_after")
	p.Lose(networks+"?attempt=1", body, key)

	second := p.Post(networks+"?attempt=2", body, key).Is(http.StatusAccepted)

	assert.Equal(t, 1, p.count(networks))
	assert.Empty(t, sandbox.Errors())
	assert.Equal(t, second.Body, p.Post(networks, body, key).Body)
	p.Post(networks+"?attempt=1", `{"name": "other"}`, key).Problem(http.StatusConflict, "key_mismatch")
}
