package compute

import (
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

// Snapshots are copies of instances' disks. They outlive their instances.
var Snapshots = &core.Machine[api.InstanceSnapshot]{Kind: &core.Kind[api.InstanceSnapshot]{
	Type:  "instance_snapshot",
	Quota: "instance_snapshots",
	Tags:  func(s *api.InstanceSnapshot) *api.Tags { return &s.Tags },
}}

// CreateSnapshot captures an instance.
func CreateSnapshot(tx *core.Tx, in *api.InstanceSnapshotCreate) (*api.Operation, error) {
	return Snapshots.Create(tx, &api.InstanceSnapshot{Resource: api.Resource{Name: in.Name}, InstanceID: in.InstanceID},
		core.Ref{Field: "instance_id", Type: Instances.Type, ID: in.InstanceID, Weak: true})
}
