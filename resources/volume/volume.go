package volume

import (
	"cmp"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

const (
	available = "available"
	inUse     = "in_use"
	extending = "extending"
)

// Volumes are disks.
var Volumes = &core.Machine[api.Volume]{
	Kind: &core.Kind[api.Volume]{
		Type:      "volume",
		Quota:     "volumes",
		Tags:      func(v *api.Volume) *api.Tags { return &v.Tags },
		Refs:      func(v *api.Volume) []core.Ref { return []core.Ref{core.AttachedTo(core.Deref(v.InstanceID))} },
		CanDelete: refuseAttached,
	},
	Ready: available,
	Actions: map[string]core.Action[api.Volume]{
		"attach": {From: []string{available}, Through: "attaching", To: inUse, Undo: leaveInstance},
		"detach": {From: []string{inUse}, Through: "detaching", To: available, Finish: leaveInstance},
		"extend": {From: []string{available, inUse}, Through: extending, Finish: applySize, Undo: availableIfDetached},
	},
}

// Create makes an empty volume.
func Create(tx *core.Tx, in *api.VolumeCreate) (*api.Operation, error) {
	return Volumes.Create(tx, &api.Volume{
		Resource: api.Resource{Name: in.Name},
		SizeGB:   in.SizeGB, Type: cmp.Or(in.Type, api.VolumeTypeStandard), Description: in.Description, Tags: in.Tags,
	})
}

// Clone makes a copy of a volume, which cannot be deleted meanwhile.
func Clone(tx *core.Tx, id string, in *api.VolumeClone) (*api.Operation, error) {
	source, err := Volumes.Source(tx, id, "clone", available, inUse)
	if err != nil {
		return nil, err
	}
	return Volumes.Create(tx, &api.Volume{
		Resource: api.Resource{Name: in.Name},
		SizeGB:   source.SizeGB, Type: source.Type, SourceVolumeID: &source.ID,
	}, core.Ref{Type: Volumes.Type, ID: id})
}

// Attach reserves a volume for an instance at once, and attaches it when the operation ends.
func Attach(tx *core.Tx, id string, in *api.VolumeAttach) (*api.Operation, error) {
	return Volumes.Act(tx, id, "attach", core.Start[api.Volume]{
		Needs: []core.Ref{core.AttachedTo(in.InstanceID)},
		Accept: func(v *api.Volume) error {
			v.InstanceID = &in.InstanceID
			return nil
		},
	})
}

// Detach takes a volume off its instance.
func Detach(tx *core.Tx, id string) (*api.Operation, error) {
	return Volumes.Act(tx, id, "detach", core.Start[api.Volume]{})
}

// Extend grows a volume.
func Extend(tx *core.Tx, id string, in *api.VolumeExtend) (*api.Operation, error) {
	return Volumes.Act(tx, id, "extend", core.Start[api.Volume]{
		Args: in,
		Accept: func(v *api.Volume) error {
			if in.SizeGB <= v.SizeGB {
				return refusal.Invalidf("size_gb", "a volume only grows, so it must be more than the present %d", v.SizeGB)
			}
			return nil
		},
	})
}

// DetachAll frees the volumes of an instance that is going. An extend goes on; an attach or detach does not.
func DetachAll(tx *core.Tx, instanceID string) error {
	attached, err := Volumes.Referring(tx, instanceID)
	if err != nil {
		return err
	}
	for _, v := range attached {
		if v.Status != extending {
			if err := Volumes.Supersede(tx, v); err != nil {
				return err
			}
			v.Status = available
		}
		v.InstanceID = nil
		if err := Volumes.Save(tx, v); err != nil {
			return err
		}
	}
	return nil
}

func leaveInstance(_ *core.Tx, v *api.Volume, _ core.Step) error {
	v.InstanceID = nil
	return nil
}

func applySize(tx *core.Tx, v *api.Volume, step core.Step) error {
	if err := core.MergeArgs(tx, v, step); err != nil {
		return err
	}
	return availableIfDetached(tx, v, step)
}

// availableIfDetached allows for the instance having gone while the operation ran.
func availableIfDetached(_ *core.Tx, v *api.Volume, _ core.Step) error {
	if v.InstanceID == nil {
		v.Status = available
	}
	return nil
}

func refuseAttached(tx *core.Tx, v *api.Volume) error {
	return tx.RefuseAttached("volume", &v.Resource, core.AttachedTo(core.Deref(v.InstanceID)), "Detach it first.")
}

// verifyAttachment is for a saved state. In the other statuses a volume may have an instance or not.
func verifyAttachment(v *api.Volume) error {
	attached := core.Deref(v.InstanceID) != ""
	switch {
	case attached && v.Status == available:
		return refusal.Invalidf("status", "must be %s, since the volume has an instance_id", inUse)
	case !attached && v.Status == inUse:
		return refusal.Invalidf("status", "must be %s, since the volume has no instance_id", available)
	}
	return nil
}
