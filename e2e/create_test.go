package e2e_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/api"
)

func TestCreateWithoutAKeyIsRefused(t *testing.T) {
	t.Parallel()
	c := rig.Serve(t).Client()

	c.Post(volumes, aVolume).Problem(http.StatusBadRequest, "IDEMPOTENCY_KEY_REQUIRED")

	assert.Zero(t, c.Count(volumes))
}

func TestRepeatedCreateIsReplayed(t *testing.T) {
	t.Parallel()
	c, key := rig.Serve(t).Client(), rig.NewKey()
	first := c.Post(volumes, aVolume, key)
	op := first.Operation()
	assert.Equal(t, op.URL, first.Header.Get("Location"))
	assert.Equal(t, api.OperationStatusSucceeded, rig.Read[api.Operation](c, op.URL).Status)

	for _, body := range []string{aVolume, "{\n\"size_gb\":10,\"name\":\"d\\u0061ta\"}"} {
		again := c.Post(volumes, body, key).Is(http.StatusAccepted)
		assert.Equal(t, string(first.Body), string(again.Body))
		assert.Empty(t, again.Header.Get("Location"))
		assert.NotEqual(t, first.Header.Get("X-Request-Id"), again.Header.Get("X-Request-Id"))
	}

	assert.Equal(t, 1, c.Count(volumes))
}

func TestAnotherRequestUnderAKeyIsAConflict(t *testing.T) {
	t.Parallel()
	c, key := rig.Serve(t).Client(), rig.NewKey()
	c.Post(volumes, aVolume, key).Operation()

	otherBody := c.Post(volumes, `{"name": "data", "size_gb": 11}`, key).Problem(http.StatusConflict, "key_mismatch")
	c.Post(instances, aVolume, key).Problem(http.StatusConflict, "key_mismatch")
	c.Post(instances, anInstance, key).Problem(http.StatusConflict, "key_mismatch")

	assert.Equal(t, "CONFLICT", otherBody.Code)
	assert.False(t, otherBody.Retryable)
	assert.Equal(t, 1, c.Count(volumes))
	assert.Zero(t, c.Count(instances))
}
