package orchestration

import (
	"maps"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/orchestration/template"
	"github.com/onceplane/onceplane/resources/volume"
)

var diskType = &resourceType{
	names: template.Names{
		Required: []string{"Size"},
		Optional: []string{
			"DiskName", "Description", "DiskCategory", "Tags",
			"AutoSnapshotPolicyId", "BurstingEnabled", "DeleteAutoSnapshot",
			"Encrypted", "KMSKeyId", "MultiAttach", "PerformanceLevel",
			"ProvisionedIops", "ResourceGroupId", "StorageSetId", "StorageSetPartitionNumber", "ZoneId",
		},
		Unsupported: []string{"SnapshotId", "InstanceId"},
	},
	fixed:      []string{"DiskCategory", "ZoneId"},
	attributes: []string{"DiskId", "Status"},
	blank:      func() properties { return &disk{} },
	observe:    observeDisk,
	remove:     deleteBy("deleteVolume", volume.Volumes),
}

var diskCategories = map[string]api.VolumeType{
	"cloud": api.VolumeTypeStandard, "cloud_efficiency": api.VolumeTypeStandard,
	"cloud_ssd":  api.VolumeTypeSsd,
	"cloud_essd": api.VolumeTypeNvme, "cloud_essd_entry": api.VolumeTypeNvme, "cloud_auto": api.VolumeTypeNvme,
}

// A disk is a volume.
type disk struct {
	DiskName, Description, DiskCategory template.Text
	Size                                template.Integer
	Tags                                []Tag
}

func (d *disk) check(c *checker, name string) {
	c.name("DiskName", &d.DiskName, name)
	c.length("Description", d.Description, 256)
	c.tags(d.Tags)
	if d.Size < 1 || d.Size > 65536 {
		c.refuse("Size", "the size must be from 1 to 65536 GiB")
	}
	_, known := diskCategories[string(d.DiskCategory)]
	if !known && d.DiskCategory != "" {
		c.refuse("DiskCategory", "use one of %s", strings.Join(slices.Sorted(maps.Keys(diskCategories)), ", "))
	}
}

func (d *disk) create(tx *core.Tx) (*api.Operation, error) {
	return volume.Create(txFor("createVolume", tx), &api.VolumeCreate{
		Name: string(d.DiskName), Description: string(d.Description), SizeGB: int(d.Size),
		Type: diskCategories[string(d.DiskCategory)], Tags: cloudTags(d.Tags),
	})
}

func (d *disk) adjust(tx *core.Tx, id string) (*api.Operation, error) {
	v, err := edit(tx, volume.Volumes.Kind, id, func(v *api.Volume) {
		v.Name = string(d.DiskName)
		v.Description = string(d.Description)
		v.Tags = cloudTags(d.Tags)
	})
	if err != nil || v.SizeGB == int(d.Size) {
		return nil, err
	}
	return volume.Extend(txFor("extendVolume", tx), id, &api.VolumeExtend{SizeGB: int(d.Size)})
}

func (*disk) attributes(id string) map[string]string { return map[string]string{"DiskId": id} }

func observeDisk(tx *core.Tx, id string) (map[string]string, error) {
	v, err := volume.Volumes.Get(tx, id)
	if err != nil {
		return nil, err
	}
	return map[string]string{"Status": strings.ToUpper(v.Status[:1]) + v.Status[1:]}, nil // as ECS writes In_use
}
