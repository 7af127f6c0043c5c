package ros_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/resources/api"
)

func size(gib string) []string {
	return []string{"Parameters.1.ParameterKey", "Size", "Parameters.1.ParameterValue", gib}
}

func TestAnUpdateChangesResourcesInPlace(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	id := a.create(web(t))
	ids := a.physical(id)
	untouched := a.Cloud.Get(subnets + "/" + ids["Switch"]).ETag()

	a.update(id, web(t, "сеть", "net", "ecs.g6.large", "small", "ubuntu_22_04_x64_20G_alibase_20240130.vhd", "debian", "443/443", "80/81",
		"SecurityGroupId: !GetAtt Group.SecurityGroupId", "SecurityGroupId: !Ref ALIYUN::NoValue"), size("50")...).ok()

	assert.NotEmpty(t, a.expect(id, "UPDATE_COMPLETE").UpdateTime)
	assert.Equal(t, ids, a.physical(id))
	assert.Equal(t, "net", rig.Read[api.Network](a.Cloud, networks+"/"+ids["Vpc"]).Name)
	assert.Equal(t, 50, rig.Read[api.Volume](a.Cloud, volumes+"/"+ids["Data"]).SizeGB)
	assert.Equal(t, []string{"egress any 0.0.0.0/0", "ingress tcp 80-81 0.0.0.0/0"}, a.rules(ids["Group"]))
	vm := rig.Read[api.Instance](a.Cloud, instances+"/"+ids["Web"])
	assert.Equal(t, []string{"small", "debian-12"}, []string{vm.FlavorID, vm.ImageID})
	assert.Empty(t, rig.Read[api.Interface](a.Cloud, "/network/interfaces/"+vm.InterfaceIDs[0]).SecurityGroupIDs)
	assert.Equal(t, untouched, a.Cloud.Get(subnets+"/"+ids["Switch"]).ETag())
}

func TestAnUpdateAddsBeforeItDeletes(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	id := a.create(resources("Old: {Type: 'ALIYUN::ECS::VPC'}"))

	a.update(id, resources("New: {Type: 'ALIYUN::ECS::Disk', Properties: {Size: '5'}}")).ok()

	assert.Equal(t, []string{
		"site UPDATE_IN_PROGRESS", "New CREATE_IN_PROGRESS", "New CREATE_COMPLETE", "Old DELETE_IN_PROGRESS", "Old DELETE_COMPLETE", "site UPDATE_COMPLETE",
	}, a.history(id)[4:])
	assert.Zero(t, a.Cloud.Count(networks))
	assert.Equal(t, 1, a.Cloud.Count(volumes))
}

func TestAFailedUpdateIsRolledBack(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	id := a.create(web(t))
	ids, before := a.physical(id), a.expect(id, "CREATE_COMPLETE")

	a.update(id, web(t, "сеть", "net", "443/443", "80/80", "ecs.g6.large", "huge", "Resources:\n", "Resources:\n  Extra: {Type: 'ALIYUN::ECS::VPC'}\n")).ok()

	after := a.expect(id, "ROLLBACK_COMPLETE")
	assert.Contains(t, after.StatusReason, `no flavor "huge"`)
	assert.Equal(t, before.Parameters, after.Parameters)
	assert.Equal(t, before.Outputs, after.Outputs)
	assert.Equal(t, ids, a.physical(id))
	assert.Equal(t, 5, a.inCloud())
	assert.Equal(t, "сеть", rig.Read[api.Network](a.Cloud, networks+"/"+ids["Vpc"]).Name)
	assert.Contains(t, a.rules(ids["Group"]), "ingress tcp 443-443 0.0.0.0/0")
}

func TestARollbackCannotShrinkADisk(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	id := a.create(web(t))

	a.update(id, web(t, "ecs.g6.large", "huge"), size("50")...).ok()
	assert.Contains(t, a.expect(id, "ROLLBACK_FAILED").StatusReason, "only grows")

	a.update(id, web(t), size("50")...).ok()
	a.expect(id, "UPDATE_COMPLETE")
}

func TestAFixedPropertyChangesOnlyByReplacement(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	id := a.create(web(t))
	before, moved := a.physical(id), web(t, "10.0.1.0/24", "10.0.2.0/24")

	a.update(id, moved).ok()
	assert.Contains(t, a.expect(id, "ROLLBACK_COMPLETE").StatusReason, "CidrBlock cannot be changed in place")

	a.update(id, web(t, "10.0.1.0/24", "10.0.2.0/24", "ecs.g6.large", "huge"), "ReplacementOption", "Enabled").ok()
	a.expect(id, "ROLLBACK_COMPLETE")
	assert.Equal(t, before, a.physical(id), "a rollback goes back to what was to be replaced")

	a.update(id, moved, "ReplacementOption", "Enabled").ok()
	assert.Equal(t, "10.0.2.2", a.expect(id, "UPDATE_COMPLETE").output("Address"))
	after := a.physical(id)
	assert.NotEqual(t, before["Web"], after["Web"])
	assert.Equal(t, before["Vpc"], after["Vpc"])
	assert.Equal(t, 5, a.inCloud())
}

func TestUsePreviousParametersKeepsWhatWasGiven(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	required := web(t, "    Default: 20\n", "")
	id := a.create(required, size("30")...)

	a.update(id, required).refused(http.StatusBadRequest, "UserParameterMissing")
	a.update(id, required, "UsePreviousParameters", "true", "Tags.1.Key", "kept").ok()

	assert.Equal(t, "30", a.expect(id, "UPDATE_COMPLETE").Parameters[2].ParameterValue)
}
