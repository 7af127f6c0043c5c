package e2e_test

import (
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/admin"
)

const frozenClock = `{"frozen": true}`

func keyState(s *rig.Sandbox, key string) admin.KeyState {
	keys := rig.Read[admin.KeyList](s.Admin, "/keys?key="+key).Items
	if len(keys) == 0 {
		return ""
	}
	return keys[0].State
}

func outcomes(s *rig.Sandbox) (all []admin.Outcome) {
	for _, e := range s.Journal() {
		all = append(all, e.Outcome)
	}
	return all
}

func TestAHeldKeyIsInFlightThenReplayed(t *testing.T) {
	t.Parallel()
	s, key := rig.Shared(t).Sandbox(frozenClock), rig.Key("k")
	fault := s.Arm("createVolume", "hold")
	answered := createInBackground(s, key)
	assert.Equal(t, 1, awaitHit(s, fault).Held)

	s.Advance(time.Hour) // a live owner is never taken over
	assert.True(t, s.Cloud.Post(volumes, aVolume, key).Problem(http.StatusConflict, "key_in_flight").Retryable)
	assert.Equal(t, admin.KeyStateInFlight, keyState(s, "k"))
	assert.True(t, s.Journal()[0].Running)

	assert.Zero(t, s.Release(fault).Held)
	assert.Equal(t, (<-answered).Is(http.StatusAccepted).Body, s.Cloud.Post(volumes, aVolume, key).Body)
	assert.Equal(t, admin.KeyStateCompleted, keyState(s, "k"))
	assert.Equal(t, []admin.Outcome{"executed", "in_flight", "replayed"}, outcomes(s))
	assert.Equal(t, 1, s.Cloud.Count(volumes))
}

func TestAnInterruptedKeyIsBlockedForTwoMinutes(t *testing.T) {
	t.Parallel()
	s, key := rig.Shared(t).Sandbox(frozenClock), rig.Key("k")
	s.Arm("createVolume", "interrupt")
	_, err := s.Cloud.Try(http.MethodPost, volumes, aVolume, key)
	require.ErrorIs(t, err, io.EOF)

	s.Advance(119 * time.Second)
	s.Cloud.Post(volumes, aVolume, key).Problem(http.StatusConflict, "key_in_flight")
	assert.Equal(t, admin.KeyStateBlocked, keyState(s, "k"))
	assert.Zero(t, s.Cloud.Count(volumes))

	s.Advance(2 * time.Second)
	assert.Equal(t, admin.KeyStateAbandoned, keyState(s, "k"))
	s.Cloud.Post(volumes, aVolume, key).Operation()
	assert.Equal(t, 1, s.Cloud.Count(volumes))
}

func TestAfterADayAKeyIsRefusedOrRunsAsNew(t *testing.T) {
	t.Parallel()
	s, createKey, rebootKey := rig.Shared(t).Sandbox(frozenClock), rig.Key("create"), rig.Key("reboot")
	reboot := instances + "/" + s.Cloud.Post(instances, anInstance, createKey).Operation().ResourceID + "/actions/reboot"
	first := s.Cloud.Post(reboot, "", rebootKey).Operation()

	s.Advance(24*time.Hour - time.Second)
	s.Cloud.Post(instances, anInstance, createKey).Operation()
	assert.Equal(t, first.ID, s.Cloud.Post(reboot, "", rebootKey).Operation().ID)

	s.Advance(2 * time.Second)
	assert.Equal(t, admin.KeyStateExpired, keyState(s, "create"))
	s.Cloud.Post(instances, anInstance, createKey).Problem(http.StatusConflict, "key_expired")
	assert.NotEqual(t, first.ID, s.Cloud.Post(reboot, "", rebootKey).Operation().ID)

	s.Advance(6 * 24 * time.Hour)
	assert.Empty(t, keyState(s, "create"))
	s.Cloud.Post(instances, anInstance, createKey).Operation()
	assert.Equal(t, []admin.Outcome{"executed", "executed", "replayed", "replayed", "expired", "executed", "executed"}, outcomes(s))
	assert.Equal(t, 2, s.Cloud.Count(instances))
}

func TestAfterADayAnIdentityKeyStillReplaysAndItsSecretStaysMasked(t *testing.T) {
	t.Parallel()
	s, key := rig.Shared(t).Sandbox(frozenClock), rig.NewKey()
	first := s.Cloud.Post("/iam/api-tokens", `{"name": "ci"}`, key).Is(http.StatusCreated)
	secret := rig.As[struct{ Secret string }](first).Secret
	require.NotEmpty(t, secret)

	s.Advance(25 * time.Hour)
	assert.Equal(t, first.Body, s.Cloud.Post("/iam/api-tokens", `{"name": "ci"}`, key).Is(http.StatusCreated).Body)
	assert.Equal(t, "key-expired", s.Verdict().Findings[0].Rule)
	for _, list := range []string{"/keys", "/journal"} {
		shown := string(s.Admin.Get(list).Body)
		assert.Contains(t, shown, `\"secret\":\"***\"`, list)
		assert.NotContains(t, shown, secret, list)
	}
}
