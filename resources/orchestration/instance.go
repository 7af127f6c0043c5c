package orchestration

import (
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/onceplane/onceplane/internal/suggest"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/compute"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/orchestration/template"
)

// groupsAttribute is the one attribute that is a list. A member keeps it joined by commas.
const groupsAttribute = "SecurityGroupIds"

var instanceType = &resourceType{
	names: template.Names{
		Required: []string{"ImageId", "InstanceType"},
		Optional: []string{
			"InstanceName", "VSwitchId", "SecurityGroupId", "SecurityGroupIds", "UserData", "Tags", "HostName", "ZoneId",
			"Affinity", "AllocatePublicIP", "AutoRenew", "AutoRenewPeriod", "CreditSpecification", "DedicatedHostId",
			"DeletionProtection", "DeploymentSetGroupNo", "DeploymentSetId", "Description", "HpcClusterId",
			"HttpEndpoint", "HttpTokens", "InstanceChargeType", "InternetChargeType", "InternetMaxBandwidthIn",
			"InternetMaxBandwidthOut", "IoOptimized", "KeyPairName", "Password", "PasswordInherit", "Period",
			"PeriodUnit", "PrivatePoolOptions", "RamRoleName", "ResourceGroupId", "SecurityEnhancementStrategy",
			"SpotDuration", "SpotInterruptionBehavior", "SpotPriceLimit", "SpotStrategy", "StorageSetId",
			"StorageSetPartitionNumber", "SubscriptionDeletionForce", "SystemDiskCategory", "SystemDiskDescription",
			"SystemDiskDiskName", "SystemDiskPerformanceLevel", "SystemDiskSize", "Tenancy", "UseAdditionalService",
			"VpcId", "ZoneIds",
		},
		Unsupported: []string{"DiskMappings", "ImageFamily", "PrivateIpAddress"},
	},
	fixed: []string{"VSwitchId", "VpcId", "ZoneId"},
	attributes: []string{
		"InstanceId", "PrivateIp", "PrimaryNetworkInterfaceId", "HostName", "ZoneId", "PublicIp", "InnerIp", groupsAttribute,
	},
	blank:   func() properties { return &instance{} },
	observe: observeInstance,
	remove:  deleteBy("deleteInstance", compute.Instances),
}

// An instance is one of the cloud's.
type instance struct {
	InstanceName, InstanceType, UserData, HostName template.Text

	ImageID          template.Text `json:"ImageId"`
	VSwitchID        template.Text `json:"VSwitchId"`
	ZoneID           template.Text `json:"ZoneId"`
	SecurityGroupID  template.Text `json:"SecurityGroupId"`
	SecurityGroupIDs []string      `json:"SecurityGroupIds"`
	Tags             []Tag
}

func (i *instance) check(c *checker, name string) {
	c.name("InstanceName", &i.InstanceName, name)
	c.name("HostName", &i.HostName, string(i.InstanceName))
	c.length("ZoneId", i.ZoneID, 64)
	c.length("UserData", i.UserData, 16<<10)
	c.tags(i.Tags)
	groups := slices.Compact(slices.Sorted(slices.Values(append(i.SecurityGroupIDs, string(i.SecurityGroupID)))))
	i.SecurityGroupIDs = slices.DeleteFunc(groups, func(id string) bool { return id == "" })
	if len(i.SecurityGroupIDs) > 50 {
		c.refuse("SecurityGroupIds", "the limit is 50 groups")
	}
}

func (i *instance) create(tx *core.Tx) (*api.Operation, error) {
	flavor, image, err := i.parts(tx)
	if err != nil {
		return nil, err
	}
	return compute.CreateInstance(txFor("createInstance", tx), &api.InstanceCreate{
		Name: string(i.InstanceName), FlavorID: flavor, ImageID: image, SubnetID: string(i.VSwitchID),
		SecurityGroupIDs: i.SecurityGroupIDs, UserData: string(i.UserData), Tags: cloudTags(i.Tags),
	})
}

func (i *instance) adjust(tx *core.Tx, id string) (*api.Operation, error) {
	flavor, image, err := i.parts(tx)
	if err != nil {
		return nil, err
	}
	actual, err := edit(tx, compute.Instances.Kind, id, func(actual *api.Instance) {
		actual.Name = string(i.InstanceName)
		actual.UserData = string(i.UserData)
		actual.Tags = cloudTags(i.Tags)
	})
	if err == nil && !slices.Equal(actual.SecurityGroupIDs, i.SecurityGroupIDs) {
		err = i.regroup(tx, id)
	}
	switch {
	case err != nil:
		return nil, err
	case actual.FlavorID != flavor:
		return compute.Resize(txFor("resizeInstance", tx), id, &api.InstanceResize{FlavorID: flavor})
	case actual.ImageID != image:
		return compute.Rebuild(txFor("rebuildInstance", tx), id, &api.InstanceRebuild{ImageID: image})
	}
	return nil, nil
}

func (i *instance) regroup(tx *core.Tx, id string) error {
	patch, err := json.Marshal(map[string][]string{"security_group_ids": i.SecurityGroupIDs})
	if err == nil {
		_, err = compute.PatchInstance(tx, id, patch)
	}
	return err
}

// attributes has no PublicIp, as none is allocated, and no InnerIp, which is for an instance outside a VPC.
func (i *instance) attributes(id string) map[string]string {
	return map[string]string{
		"InstanceId": id, "HostName": string(i.HostName), "ZoneId": string(i.ZoneID), "PublicIp": "", "InnerIp": "",
		groupsAttribute: strings.Join(i.SecurityGroupIDs, ","),
	}
}

func observeInstance(tx *core.Tx, id string) (map[string]string, error) {
	actual, err := compute.Instances.Get(tx, id)
	if err != nil {
		return nil, err
	}
	attributes := map[string]string{}
	if actual.SubnetID != nil && len(actual.InterfaceIDs) > 0 { // the primary interface is the oldest
		attributes["PrivateIp"] = actual.Addresses[0]
		attributes["PrimaryNetworkInterfaceId"] = actual.InterfaceIDs[0]
	}
	return attributes, nil
}

// parts finds the flavor and the image, which may be named as the cloud or as ECS would name them.
func (i *instance) parts(tx *core.Tx) (flavor, image string, err error) {
	// ecs.g6.large is large.
	flavor, err = choose(tx, compute.Flavors, "InstanceType", string(i.InstanceType), func(id string) bool {
		return strings.HasPrefix(string(i.InstanceType), "ecs.") && strings.HasSuffix(string(i.InstanceType), "."+id)
	})
	if err != nil {
		return "", "", err
	}
	// ubuntu_22_04_x64_20G_alibase_20240101.vhd is ubuntu-22.04, and so is a part of it: ubuntu_22.
	given := string(i.ImageID) + "_"
	if strings.HasPrefix(given, "centos_") || strings.HasPrefix(given, "aliyun_") {
		given = "rocky_" // the catalogue's one of that family, which most of Alibaba's examples use
	}
	image, err = choose(tx, compute.Images.Kind, "ImageId", string(i.ImageID), func(id string) bool {
		id = strings.NewReplacer("-", "_", ".", "_").Replace(id) + "_"
		return strings.HasPrefix(given, id) || strings.HasPrefix(id, given)
	})
	return flavor, image, err
}

// choose returns the id given if there is such a resource, or else that of the first built-in one that fits.
func choose[T any, P interface {
	*T
	Meta() *api.Resource
}](tx *core.Tx, kind *core.Kind[T], property, given string, fits func(id string) bool) (string, error) {
	if found, err := kind.Find(tx, given); found != nil || err != nil {
		return given, err
	}
	var ids []string
	for _, builtin := range kind.Builtin(tx.Sandbox) {
		ids = append(ids, P(&builtin).Meta().ID)
	}
	i := slices.IndexFunc(ids, fits)
	if i >= 0 {
		return ids[i], nil
	}
	return "", errors.New(property + ": " + suggest.Unknown(kind.Type, given, ids))
}
