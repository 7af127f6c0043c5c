package e2e_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/resources/api"
)

func TestRepeatedKeyedDeleteGivesItsFirstAnswer(t *testing.T) {
	t.Parallel()
	c, createKey, deleteKey := rig.Serve(t).Client(), rig.NewKey(), rig.NewKey()
	created := c.Post(volumes, aVolume, createKey)
	volume := volumes + "/" + created.Operation().ResourceID
	deleted := c.Do(http.MethodDelete, volume, "", deleteKey).Is(http.StatusAccepted)
	c.Get(volume).Problem(http.StatusNotFound, "NOT_FOUND")

	assert.Equal(t, deleted.Body, c.Do(http.MethodDelete, volume, "", deleteKey).Is(http.StatusAccepted).Body)
	c.Do(http.MethodDelete, volume, "").Problem(http.StatusNotFound, "NOT_FOUND")
	assert.Equal(t, created.Body, c.Post(volumes, aVolume, createKey).Is(http.StatusAccepted).Body)
	assert.Zero(t, c.Count(volumes), "the replayed create brings nothing back")
}

func TestKeyedStopReplaysAndUnkeyedStopIsRefused(t *testing.T) {
	t.Parallel()
	c, key := rig.Serve(t).Client(), rig.NewKey()
	stop := instances + "/" + c.Create(instances, anInstance) + "/actions/stop"
	first := c.Post(stop, "", key).Is(http.StatusAccepted)

	assert.Equal(t, first.Body, c.Post(stop, "{}", key).Is(http.StatusAccepted).Body, "no body equals {}")
	c.Post(stop, "").Problem(http.StatusConflict, "invalid_state")
	assert.Equal(t, 2, c.Count("/operations"))
}

func TestRetryableConflictIsNotStoredAndAFinalOneIs(t *testing.T) {
	t.Parallel()
	c, early, wrong := slowCloud(t), rig.NewKey(), rig.NewKey()
	instance := instances + "/" + c.Create(instances, anInstance)
	assert.True(t, c.Post(instance+"/actions/stop", "", early).Problem(http.StatusConflict, "resource_busy").Retryable)
	finish(c)
	refused := c.Post(instance+"/actions/start", "", wrong)
	assert.False(t, refused.Problem(http.StatusConflict, "invalid_state").Retryable)

	c.Post(instance+"/actions/stop", "", early).Operation()
	finish(c)

	assert.Equal(t, refused.Body, c.Post(instance+"/actions/start", "", wrong).Body)
	assert.Equal(t, "stopped", statusOf(c, instance))
}

func TestPatchNeedsTheCurrentTagWhateverItsKey(t *testing.T) {
	t.Parallel()
	c, key := rig.Serve(t).Client(), rig.NewKey()
	volume := volumes + "/" + c.Create(volumes, aVolume)
	tag, patch := rig.IfMatch(c.Get(volume).ETag()), `{"name": "renamed"}`

	c.Do(http.MethodPatch, volume, patch, key).Problem(http.StatusPreconditionRequired, "PRECONDITION_REQUIRED")
	updated := c.Do(http.MethodPatch, volume, patch, key, tag).Is(http.StatusOK)
	for _, anyKey := range []rig.Option{key, rig.NewKey(), rig.Key(""), rig.Header("Idempotency-Key")} {
		c.Do(http.MethodPatch, volume, patch, anyKey, tag).Problem(http.StatusPreconditionFailed, "PRECONDITION_FAILED")
	}

	read := c.Get(volume)
	assert.Equal(t, "renamed", rig.As[api.Volume](read).Name)
	assert.Equal(t, read.Body, updated.Body)
	assert.Equal(t, read.ETag(), updated.ETag())
}

func TestOneOfManyWritersWithOneTagWins(t *testing.T) {
	t.Parallel()
	eachDatabase(t, func(t *testing.T, c *rig.Client) {
		volume := volumes + "/" + c.Create(volumes, aVolume)
		tag := rig.IfMatch(c.Get(volume).ETag())

		answers := together(t, 20, func(i int) (*rig.Answer, error) {
			return c.Try(http.MethodPatch, volume, fmt.Sprintf(`{"name": "writer %d"}`, i), tag)
		})

		assert.Equal(t, map[int]int{http.StatusOK: 1, http.StatusPreconditionFailed: 19}, statuses(answers))
		name := rig.Read[api.Volume](c, volume).Name
		for i, answer := range answers {
			assert.Equal(t, answer.Status == http.StatusOK, name == fmt.Sprint("writer ", i))
		}
	})
}

func TestPreconditions(t *testing.T) {
	t.Parallel()
	c := rig.Serve(t).Client()
	volume, other := volumes+"/"+c.Create(volumes, aVolume), volumes+"/"+c.Create(volumes, aVolume)
	tag := c.Get(volume).ETag()
	patch := func(path string, tags ...string) *rig.Answer {
		return c.Do(http.MethodPatch, path, "{}", rig.Header("If-Match", tags...))
	}

	assert.Equal(t, tag, c.Get(volume, rig.Header("If-None-Match", "W/"+tag)).Is(http.StatusNotModified).ETag())
	patch(volumes + "/gone").Is(http.StatusNotFound)
	patch(other, tag).Is(http.StatusPreconditionFailed)
	patch(volume, "W/"+tag).Is(http.StatusPreconditionFailed)
	assert.Contains(t, patch(volume, tag[1:len(tag)-1]).Problem(http.StatusBadRequest, "BAD_REQUEST").Detail, `"abc"`)
	assert.NotEqual(t, tag, patch(volume, `"a,b"`, `"c", `+tag).Is(http.StatusOK).ETag(), "a write that changes nothing changes the tag")
	patch(volume, "*").Is(http.StatusOK)

	c.Get(volume, rig.Header("If-None-Match", tag)).Is(http.StatusOK)
	c.Do(http.MethodPut, volume+"/tags", `{"tags": {}}`, rig.IfMatch(tag)).Is(http.StatusPreconditionFailed)
	c.Post(volume+"/actions/extend", `{"size_gb": 20}`, rig.IfMatch(tag)).Is(http.StatusPreconditionFailed)
	c.Do(http.MethodDelete, volume, "", rig.IfMatch(tag)).Is(http.StatusPreconditionFailed)
}

func TestRotationRunsEveryTime(t *testing.T) {
	t.Parallel()
	c, key := rig.Serve(t).Client(), rig.NewKey()
	last := rig.Read[api.TempURLKey](c, "/storage/temp-url-key")

	for range 3 {
		rotated := rig.As[api.TempURLKey](c.Post("/storage/temp-url-key/actions/rotate", "", key).Is(http.StatusOK))
		assert.NotEqual(t, last.Key, rotated.Key)
		assert.Equal(t, last.Version+1, rotated.Version)
		last = rotated
	}

	assert.Equal(t, last, rig.Read[api.TempURLKey](c, "/storage/temp-url-key"))
}
