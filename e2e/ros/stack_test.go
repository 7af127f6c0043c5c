package ros_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/resources/api"
)

func TestAStacksResourcesShowInTheCloudAPIAndGoWithIt(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	id := a.create(web(t), "Parameters.1.ParameterKey", "Size", "Parameters.1.ParameterValue", "40", "Tags.1.Key", "env", "Tags.1.Value", "test")

	stack, ids := a.expect(id, "CREATE_COMPLETE"), a.physical(id)
	assert.Equal(t, "网站 – a web server with a disk", stack.Description)
	assert.Equal(t, "[{Flavor ecs.g6.large} {Password ******} {Size 40}] [{env test}]", fmt.Sprint(stack.Parameters, stack.Tags))
	assert.Equal(t, ids["Vpc"], stack.output("Network"))
	assert.Empty(t, stack.UpdateTime)

	assert.Equal(t, "сеть", rig.Read[api.Network](a.Cloud, networks+"/"+ids["Vpc"]).Name)
	subnet := rig.Read[api.Subnet](a.Cloud, subnets+"/"+ids["Switch"])
	assert.Equal(t, []string{"Switch", ids["Vpc"], "10.0.1.0/24"}, []string{subnet.Name, subnet.NetworkID, subnet.CIDR})
	disk := rig.Read[api.Volume](a.Cloud, volumes+"/"+ids["Data"])
	assert.Equal(t, "数据 40 ssd available map[tier:1.10]", fmt.Sprintf("%s %d %s %s %v", disk.Name, disk.SizeGB, disk.Type, disk.Status, disk.Tags))
	assert.Equal(t, []string{"ingress tcp 443-443 0.0.0.0/0", "egress any 0.0.0.0/0"}, a.rules(ids["Group"]))
	vm := rig.Read[api.Instance](a.Cloud, instances+"/"+ids["Web"])
	assert.Equal(t, []string{"site", "running", "large", "ubuntu-22.04", "#!/bin/sh\necho ready\n"}, []string{vm.Name, vm.Status, vm.FlavorID, vm.ImageID, vm.UserData})
	assert.Equal(t, []string{stack.output("Address")}, vm.Addresses)
	assert.Equal(t, []string{ids["Group"]}, vm.SecurityGroupIDs)
	assert.Equal(t, 5, a.Cloud.Count("/operations"), "the resources' operations are listed, and the stack's own are not")

	a.call("DeleteStack", params{"StackId": id}).ok()

	assert.Zero(t, a.inCloud())
	assert.Zero(t, a.Cloud.Count("/network/interfaces"))
	assert.Empty(t, a.expect(id, "DELETE_COMPLETE").Outputs)
	assert.Empty(t, a.physical(id))
}

func (a *account) rules(group string) (names []string) {
	a.t.Helper()
	for _, r := range rig.Read[api.SecurityGroup](a.Cloud, securityGroups+"/"+group).Rules {
		names = append(names, r.Name)
	}
	return names
}

func TestResourcesAreMadeInOrderAndDeletedInReverse(t *testing.T) {
	t.Parallel()
	a := open(t, stepwise)
	id := a.create(web(t))
	for _, made := range []int{0, 2, 4, 5} {
		a.expect(id, "CREATE_IN_PROGRESS")
		assert.Equal(t, made, a.inCloud())
		a.Advance(time.Second)
	}
	a.call("DeleteStack", params{"StackId": id}).ok()
	a.Advance(time.Hour)

	assert.Equal(t, []string{
		"Data CREATE_COMPLETE", "Vpc CREATE_COMPLETE", "Group CREATE_COMPLETE", "Switch CREATE_COMPLETE", "Web CREATE_COMPLETE", "site CREATE_COMPLETE",
		"Web DELETE_COMPLETE", "Data DELETE_COMPLETE", "Group DELETE_COMPLETE", "Switch DELETE_COMPLETE", "Vpc DELETE_COMPLETE", "site DELETE_COMPLETE",
	}, a.history(id, "Status.1", "CREATE_COMPLETE", "Status.2", "DELETE_COMPLETE"))
	events := a.call("ListStackEvents", params{"StackId": id, "LogicalResourceId.1": "site"}).ok().Events
	require.Len(t, events, 4)
	assert.Equal(t, a.CreatedAt.Add(8*time.Second).Format("2006-01-02T15:04:05"), events[0].CreateTime, "a step is stamped with its due time")
}

func TestTheLongestChainIsCompleteAtTheNextRead(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	chain := []string{"N0: {Type: 'ALIYUN::ECS::VPC'}"}
	for i := 1; i < 200; i++ {
		chain = append(chain, fmt.Sprintf("N%d: {Type: 'ALIYUN::ECS::VPC', DependsOn: N%d}", i, i-1))
	}

	a.expect(a.create(resources(chain...)), "CREATE_COMPLETE")
	assert.Equal(t, 200, a.Cloud.Count(networks))
}

func TestAFailedCreateIsRolledBack(t *testing.T) {
	t.Parallel()
	for cause, c := range map[string]struct{ settings, template string }{
		"quota on instances":       {`{"quotas": {"instances": 0}}`, web(t)},
		"must be a range":          {"", web(t, "10.0.1.0/24", "10.0.1")},
		`no image "windows_2022"`:  {"", web(t, "ubuntu_22_04_x64_20G_alibase_20240130.vhd", "windows_2022")},
		`no subnet with the id "x`: {"", web(t, "!Ref Switch", "x")},
	} {
		a := open(t, c.settings)
		id := a.create(c.template)

		assert.Contains(t, a.expect(id, "CREATE_ROLLBACK_COMPLETE").StatusReason, cause)
		assert.Zero(t, a.inCloud())
		assert.Equal(t, []string{"site CREATE_IN_PROGRESS", "site CREATE_FAILED", "site CREATE_ROLLBACK_IN_PROGRESS", "site CREATE_ROLLBACK_COMPLETE"},
			a.history(id, "LogicalResourceId.1", "site"))
		a.update(id, empty).refused(http.StatusBadRequest, "NotSupported")
	}
}

func TestDisableRollbackKeepsWhatWasMadeForAnUpdateToFinish(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	id := a.create(web(t, "ecs.g6.large", "huge"), "DisableRollback", "True")

	assert.Contains(t, a.expect(id, "CREATE_FAILED").StatusReason, `The resource Web is CREATE_FAILED: InstanceType: there is no flavor "huge"`)
	before := a.physical(id)
	assert.Equal(t, 4, a.inCloud())

	a.update(id, web(t, "ecs.g6.large", "tiny")).ok()
	a.expect(id, "UPDATE_FAILED") // there is nothing good to roll back to
	a.update(id, web(t)).ok()
	a.expect(id, "UPDATE_COMPLETE")
	assert.Equal(t, before["Vpc"], a.physical(id)["Vpc"])
	assert.Len(t, a.call("ListStackResources", params{"StackId": id}).ok().Resources, 5)
}

func TestAStackThatOutlastsItsTimeoutFails(t *testing.T) {
	t.Parallel()
	a := open(t, `{"frozen": true, "operation_delay_ms": 240000}`)
	late, timely := a.create(web(t), "TimeoutInMinutes", "15"), a.create(web(t), "TimeoutInMinutes", "16")

	a.Advance(time.Hour)

	assert.Contains(t, a.expect(late, "CREATE_ROLLBACK_COMPLETE").StatusReason, "TimeoutInMinutes is 15")
	a.expect(timely, "CREATE_COMPLETE")
	assert.Equal(t, 5, a.inCloud())
}

func TestAResourceDeletedUnderAStackFailsItsCreate(t *testing.T) {
	t.Parallel()
	a := open(t, stepwise)
	id := a.create(web(t))
	a.Advance(time.Second)
	a.Cloud.Do(http.MethodDelete, volumes+"/"+a.physical(id)["Data"], "").Operation()

	a.Advance(time.Minute)

	assert.Contains(t, a.expect(id, "CREATE_ROLLBACK_COMPLETE").StatusReason, "createVolume failed")
	assert.Zero(t, a.inCloud())
}

func TestADeleteThatIsBlockedFailsAndCanBeRepeated(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	id := a.create(web(t))
	stack := params{"StackId": id}
	intruder := a.Cloud.Create(subnets, `{"name": "mine", "cidr": "10.9.0.0/24", "network_id": "`+a.physical(id)["Vpc"]+`"}`)

	a.call("DeleteStack", stack).ok()
	assert.Contains(t, a.expect(id, "DELETE_FAILED").StatusReason, `in use by the subnet "mine"`)

	a.Cloud.Do(http.MethodDelete, subnets+"/"+intruder, "").Operation()
	a.call("DeleteStack", stack).ok()
	a.expect(id, "DELETE_COMPLETE")
	assert.Zero(t, a.inCloud())
}

func TestARepeatedDeleteStackDoesNothingMore(t *testing.T) {
	t.Parallel()
	a := open(t, stepwise)
	id := a.create(empty)
	for range 3 {
		a.Advance(time.Second)
		a.call("DeleteStack", params{"StackId": id}).ok()
		a.call("DeleteStack", params{"StackId": id}).ok()
	}

	assert.Equal(t, []string{"site CREATE_IN_PROGRESS", "site CREATE_COMPLETE", "site DELETE_IN_PROGRESS", "site DELETE_COMPLETE"}, a.history(id))
}

func TestListStacksPagesAndFilters(t *testing.T) {
	t.Parallel()
	a := open(t, "")
	var ids []string
	for i := range 12 {
		ids = append(ids, a.create(empty, "StackName", fmt.Sprint("s", i)))
	}
	elsewhere := a.create(empty, "RegionId", "cn-beijing")
	a.call("DeleteStack", params{"StackId": ids[11]}).ok()
	list := func(nameValue ...string) string {
		got := a.call("ListStacks", params{}.with(nameValue...)).ok()
		names := fmt.Sprintf("page %d of size %d, %d in all:", got.PageNumber, got.PageSize, got.TotalCount)
		for _, s := range got.Stacks {
			names += " " + s.StackName
		}
		return names
	}

	assert.Equal(t, "page 1 of size 10, 11 in all: s10 s9 s8 s7 s6 s5 s4 s3 s2 s1", list())
	assert.Equal(t, "page 3 of size 4, 11 in all: s2 s1 s0", list("PageNumber", "3", "PageSize", "4"))
	assert.Equal(t, "page 9 of size 10, 11 in all:", list("PageNumber", "9"))
	assert.Equal(t, "page 1 of size 10, 2 in all: s7 s1", list("StackName.1", "s1", "StackName.2", "s7"))
	assert.Equal(t, "page 1 of size 10, 1 in all: s1", list("StackName.1", "s1"))
	assert.Equal(t, "page 1 of size 10, 1 in all: s11", list("Status.1", "DELETE_COMPLETE"))
	assert.Equal(t, "page 1 of size 10, 0 in all:", list("StackId", "\x00"))
	assert.Equal(t, "page 1 of size 10, 1 in all: s3", list("StackId", ids[3]))
	assert.Contains(t, a.call("GetStack", params{"StackId": elsewhere}).refused(http.StatusNotFound, "StackNotFound"), "cn-beijing")
}
