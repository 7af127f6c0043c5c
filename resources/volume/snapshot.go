package volume

import (
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

// Snapshots are copies of volumes. Each keeps its volume from being deleted.
var Snapshots = &core.Machine[api.VolumeSnapshot]{Kind: &core.Kind[api.VolumeSnapshot]{
	Type:  "volume_snapshot",
	Quota: "volume_snapshots",
	Refs:  func(s *api.VolumeSnapshot) []core.Ref { return []core.Ref{volumeRef(s.VolumeID)} },
}}

func volumeRef(id string) core.Ref { return core.Ref{Field: "volume_id", Type: Volumes.Type, ID: id} }

// CreateSnapshot captures a volume.
func CreateSnapshot(tx *core.Tx, in *api.VolumeSnapshotCreate) (*api.Operation, error) {
	v, err := Volumes.Follow(tx, volumeRef(in.VolumeID))
	if err != nil {
		return nil, err
	}
	return Snapshots.Create(tx,
		&api.VolumeSnapshot{Resource: api.Resource{Name: in.Name}, VolumeID: v.ID, SizeGB: v.SizeGB, Type: v.Type})
}

// Restore makes a new volume from a snapshot, which cannot be deleted meanwhile.
func Restore(tx *core.Tx, id string, in *api.VolumeSnapshotRestore) (*api.Operation, error) {
	s, err := Snapshots.Source(tx, id, "restore", core.Active)
	if err != nil {
		return nil, err
	}
	return Volumes.Create(tx,
		&api.Volume{Resource: api.Resource{Name: in.Name}, SizeGB: s.SizeGB, Type: s.Type, SourceSnapshotID: &s.ID},
		core.Ref{Type: Snapshots.Type, ID: id})
}
