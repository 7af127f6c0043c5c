package e2e_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/resources/api"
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

func TestCreatePassesThroughItsStates(t *testing.T) {
	t.Parallel()
	c := rig.Serve(t, "--operation-delay=1h").Client()

	op := c.Post(volumes, aVolume, rig.NewKey()).Operation()

	assert.Equal(t, api.OperationStatusRunning, op.Status)
	assert.Equal(t, "createVolume", op.Kind)
	assert.Equal(t, "volume", op.ResourceType)
	assert.Equal(t, op, rig.Read[api.Operation](c, op.URL))
	assert.Equal(t, "creating", rig.Read[api.Volume](c, volumes+"/"+op.ResourceID).Status)

	advance(c, time.Hour)

	ended, volume := rig.Read[api.Operation](c, op.URL), rig.Read[api.Volume](c, volumes+"/"+op.ResourceID)
	assert.Equal(t, api.OperationStatusSucceeded, ended.Status)
	assert.Equal(t, op.CreatedAt.Add(time.Hour), *ended.FinishedAt, "a step is stamped with its due time")
	assert.Equal(t, api.Volume{
		Resource: api.Resource{
			ID: op.ResourceID, Name: "data", Status: "available", Version: 2, CreatedAt: op.CreatedAt, UpdatedAt: *ended.FinishedAt,
		},
		SizeGB: 10, Type: api.VolumeTypeStandard, Tags: api.Tags{},
	}, volume)
}

func TestConcurrentRequestsWithOneKeyMakeOneResource(t *testing.T) {
	t.Parallel()
	eachDatabase(t, func(t *testing.T, c *rig.Client) {
		key := rig.NewKey()

		answers := together(t, 64, func(int) (*rig.Answer, error) { return c.Try(http.MethodPost, volumes, aVolume, key) })

		for _, answer := range answers {
			assert.Equal(t, string(answers[0].Body), string(answer.Is(http.StatusAccepted).Body))
		}
		assert.Equal(t, 1, c.Count(volumes))
	})
}

func TestClientThatHangsUpAndRetriesEndsWithOne(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	c := server.Client()
	for i, sent := range []string{aVolume, aVolume[:9]} { // after the whole body, and in the middle of it
		key := fmt.Sprint("hang-up-", i)
		conn := dial(t, server)
		_, err := fmt.Fprint(conn, rawPost(key, len(aVolume), ""), sent)
		require.NoError(t, errors.Join(err, conn.Close()))

		c.Post(volumes, aVolume, rig.Key(key)).Operation()

		assert.Equal(t, i+1, c.Count(volumes))
	}
}

func TestKeyAndRunningOperationSurviveAKill(t *testing.T) {
	t.Parallel()
	flags, key := []string{"--db", filepath.Join(t.TempDir(), "état #1?.db"), "--operation-delay=1h"}, rig.NewKey()
	killed := rig.Serve(t, flags...)
	first := killed.Client().Post(volumes, aVolume, key)
	op := first.Operation()
	killed.Stop(os.Kill)

	c := rig.Serve(t, flags...).Client()

	assert.Equal(t, string(first.Body), string(c.Post(volumes, aVolume, key).Is(http.StatusAccepted).Body))
	assert.Equal(t, api.OperationStatusRunning, rig.Read[api.Operation](c, "/operations/"+op.ID).Status)
	advance(c, time.Hour)
	assert.Equal(t, api.OperationStatusSucceeded, rig.Read[api.Operation](c, "/operations/"+op.ID).Status)
	assert.Equal(t, "available", rig.Read[api.Volume](c, volumes+"/"+op.ResourceID).Status)
	assert.Equal(t, 1, c.Count(volumes))
}
