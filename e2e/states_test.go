package e2e_test

import (
	"cmp"
	"fmt"
	"net/http"
	"path"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/resources/api"
)

func TestEveryInstanceActionFromEveryStableState(t *testing.T) {
	t.Parallel()
	c := slowCloud(t)
	reach := map[string]string{"running": "", "stopped": "stop", "paused": "pause", "suspended": "suspend"}
	every := []string{"running", "stopped", "paused", "suspended"}
	for _, row := range []struct {
		action, body string
		from         []string
		through, to  string // empty: as before
	}{
		{"stop", "", []string{"running"}, "stopping", "stopped"},
		{"start", "", []string{"stopped"}, "starting", "running"},
		{"reboot", "", []string{"running"}, "rebooting", "running"},
		{"reboot", `{"hard": true}`, every, "rebooting", "running"},
		{"pause", "", []string{"running"}, "pausing", "paused"},
		{"unpause", "", []string{"paused"}, "starting", "running"},
		{"suspend", "", []string{"running"}, "suspending", "suspended"},
		{"resume", "", []string{"suspended"}, "starting", "running"},
		{"resize", `{"flavor_id": "large"}`, []string{"running", "stopped"}, "resizing", ""},
		{"rebuild", `{"image_id": "rocky-9"}`, []string{"running", "stopped"}, "rebuilding", ""},
		{"lock", "", every, "", ""},
		{"unlock", "", every, "", ""},
	} {
		for state, by := range reach {
			instance := ready(c, instances, anInstance)
			if by != "" {
				c.Post(instance+"/actions/"+by, "").Operation()
				finish(c)
			}

			answer := c.Post(instance+"/actions/"+row.action, row.body)

			if !slices.Contains(row.from, state) {
				answer.Problem(http.StatusConflict, "invalid_state")
				continue
			}
			assert.Equal(t, row.action+"Instance", answer.Operation().Kind)
			assert.Equal(t, cmp.Or(row.through, state), statusOf(c, instance), "%s from %s", row.action, state)
			c.Post(instance+"/actions/unpause", "").Problem(http.StatusConflict, "resource_busy")
			finish(c)
			after := rig.Read[api.Instance](c, instance)
			assert.Equal(t, cmp.Or(row.to, state), after.Status, "%s from %s", row.action, state)
			assert.Equal(t, row.action == "resize", after.FlavorID == "large")
			assert.Equal(t, row.action == "rebuild", after.ImageID == "rocky-9")
			assert.Equal(t, row.action == "lock", after.Locked)
		}
	}
}

func TestLockedInstanceRefusesActionsAndDelete(t *testing.T) {
	t.Parallel()
	c := rig.Serve(t).Client()
	instance := instances + "/" + c.Create(instances, anInstance)
	c.Post(instance+"/actions/lock", "").Operation()

	assert.Contains(t, c.Post(instance+"/actions/stop", "").Problem(http.StatusConflict, "invalid_state").Detail, "locked")
	c.Do(http.MethodDelete, instance, "").Problem(http.StatusConflict, "invalid_state")

	c.Post(instance+"/actions/unlock", "").Operation()
	c.Do(http.MethodDelete, instance, "").Operation()
	assert.Zero(t, c.Count(instances))
}

func TestDeleteSupersedesARunningOperation(t *testing.T) {
	t.Parallel()
	c := slowCloud(t)
	creating := c.Post(instances, anInstance, rig.NewKey()).Operation()
	instance := instances + "/" + creating.ResourceID
	c.Do(http.MethodPut, instance+"/tags", `{"tags": {"a": "b"}}`).Is(http.StatusOK)
	c.Do(http.MethodPatch, instance, `{"name": "busy"}`, rig.IfMatch("*")).Is(http.StatusOK)

	deleting := c.Do(http.MethodDelete, instance, "").Operation()

	superseded := rig.Read[api.Operation](c, creating.URL)
	assert.Equal(t, api.OperationStatusFailed, superseded.Status)
	assert.Equal(t, "superseded", superseded.Error.Code)
	assert.Equal(t, "deleting", statusOf(c, instance))
	assert.Equal(t, deleting, c.Do(http.MethodDelete, instance, "").Operation())
	finish(c)
	c.Get(instance).Is(http.StatusNotFound)
}

func attachTo(instance string) string { return fmt.Sprintf(`{"instance_id": %q}`, path.Base(instance)) }

func TestVolumeAttachesExtendsAndDetaches(t *testing.T) {
	t.Parallel()
	c := slowCloud(t)
	volume, instance := ready(c, volumes, aVolume), ready(c, instances, anInstance)
	step := func(action, body, through, to string) {
		t.Helper()
		c.Post(volume+"/actions/"+action, body).Operation()
		assert.Equal(t, through, statusOf(c, volume))
		finish(c)
		assert.Equal(t, to, statusOf(c, volume))
	}
	bare := c.Get(instance).ETag()

	step("attach", attachTo(instance), "attaching", "in_use")
	assert.Equal(t, path.Base(instance), *rig.Read[api.Volume](c, volume).InstanceID)
	assert.Equal(t, []string{path.Base(volume)}, rig.Read[api.Instance](c, instance).VolumeIDs)
	assert.NotEqual(t, bare, c.Get(instance).ETag())
	assert.Contains(t, c.Do(http.MethodDelete, volume, "").Problem(http.StatusConflict, "in_use").Detail, `instance "web"`)

	c.Post(volume+"/actions/extend", `{"size_gb": 10}`).Problem(http.StatusUnprocessableEntity, "VALIDATION_FAILED")
	step("extend", `{"size_gb": 20}`, "extending", "in_use")
	assert.Equal(t, 20, rig.Read[api.Volume](c, volume).SizeGB)

	step("detach", "", "detaching", "available")
	assert.Nil(t, rig.Read[api.Volume](c, volume).InstanceID)
	assert.Empty(t, rig.Read[api.Instance](c, instance).VolumeIDs)
}

func TestOnlyOneOfTwoAttachesIsAccepted(t *testing.T) {
	t.Parallel()
	c := slowCloud(t)
	volume, targets := ready(c, volumes, aVolume), []string{ready(c, instances, anInstance), ready(c, instances, anInstance)}

	answers := together(t, 2, func(i int) (*rig.Answer, error) {
		return c.Try(http.MethodPost, volume+"/actions/attach", attachTo(targets[i]))
	})

	assert.Equal(t, map[int]int{http.StatusAccepted: 1, http.StatusConflict: 1}, statuses(answers))
}

func TestDeletingAnInstanceFreesItsVolumes(t *testing.T) {
	t.Parallel()
	c := slowCloud(t)
	idle, growing, instance := ready(c, volumes, aVolume), ready(c, volumes, aVolume), ready(c, instances, anInstance)
	c.Post(idle+"/actions/attach", attachTo(instance)).Operation()
	c.Post(growing+"/actions/attach", attachTo(instance)).Operation()
	finish(c)

	c.Do(http.MethodDelete, instance, "").Operation()
	c.Post(growing+"/actions/extend", `{"size_gb": 20}`).Operation()
	finish(c)

	for volume, size := range map[string]int{idle: 10, growing: 20} {
		after := rig.Read[api.Volume](c, volume)
		assert.Equal(t, "available", after.Status)
		assert.Nil(t, after.InstanceID)
		assert.Equal(t, size, after.SizeGB)
	}
}

func TestCloneMakesANewVolumeAndHoldsItsSource(t *testing.T) {
	t.Parallel()
	c := slowCloud(t)
	source := ready(c, volumes, `{"name": "data", "size_gb": 7, "type": "ssd"}`)
	c.Post(source+"/actions/clone", `{"name": "copy"}`).Problem(http.StatusBadRequest, "IDEMPOTENCY_KEY_REQUIRED")

	id := c.Create(source+"/actions/clone", `{"name": "copy"}`)

	assert.Contains(t, c.Do(http.MethodDelete, source, "").Problem(http.StatusConflict, "in_use").Detail, `"copy"`)
	finish(c)
	clone := rig.Read[api.Volume](c, volumes+"/"+id)
	assert.Equal(t, "copy available 7 ssd", fmt.Sprintf("%s %s %d %s", clone.Name, clone.Status, clone.SizeGB, clone.Type))
	c.Do(http.MethodDelete, source, "").Operation()
}
