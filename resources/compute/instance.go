package compute

import (
	"slices"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/network"
	"github.com/onceplane/onceplane/resources/volume"
)

// An instance's stable statuses, besides error.
const (
	running   = "running"
	stopped   = "stopped"
	paused    = "paused"
	suspended = "suspended"
)

var stable = []string{running, stopped, paused, suspended, core.Errored}

type start = core.Start[api.Instance]

// Instances are virtual machines.
var Instances = &core.Machine[api.Instance]{
	Kind: &core.Kind[api.Instance]{
		Type:      "instance",
		Quota:     "instances",
		Tags:      func(i *api.Instance) *api.Tags { return &i.Tags },
		Refs:      instanceRefs,
		Refresh:   listAttachments,
		CanDelete: func(_ *core.Tx, i *api.Instance) error { return refuseLocked(i, "delete") },
		Release:   dropAttachments,
	},
	Ready:  running,
	Failed: core.Errored,
	Guard:  refuseLocked,
	Actions: map[string]core.Action[api.Instance]{
		"start":       {From: []string{stopped}, Through: "starting", To: running},
		"stop":        {From: []string{running, core.Errored}, Through: "stopping", To: stopped},
		"reboot":      {From: []string{running}, Through: "rebooting", To: running},
		"hard reboot": {From: stable, Through: "rebooting", To: running},
		"pause":       {From: []string{running}, Through: "pausing", To: paused},
		"unpause":     {From: []string{paused}, Through: "starting", To: running},
		"suspend":     {From: []string{running}, Through: "suspending", To: suspended},
		"resume":      {From: []string{suspended}, Through: "starting", To: running},
		"resize":      {From: []string{running, stopped}, Through: "resizing", Finish: core.MergeArgs[api.Instance]},
		"rebuild": {
			From: []string{running, stopped, core.Errored}, Through: "rebuilding", To: running, Finish: reinstall,
		},
		"lock":   {Finish: setLocked(true)},
		"unlock": {Finish: setLocked(false)},
	},
}

func instanceRefs(i *api.Instance) []core.Ref {
	return append([]core.Ref{flavorRef(i.FlavorID), imageRef(i.ImageID), network.SubnetRef(core.Deref(i.SubnetID))},
		network.SecurityGroupRefs(i.SecurityGroupIDs)...)
}

// CreateInstance makes an instance and, if it names a subnet, its primary interface.
func CreateInstance(tx *core.Tx, in *api.InstanceCreate) (*api.Operation, error) {
	i := &api.Instance{
		Resource: api.Resource{Name: in.Name},
		FlavorID: in.FlavorID, ImageID: in.ImageID, UserData: in.UserData, Tags: in.Tags,
		SubnetID: core.Nullable(in.SubnetID), SecurityGroupIDs: in.SecurityGroupIDs, KeyPairID: core.Nullable(in.KeyPairID),
	}
	op, err := Instances.Create(tx, i, core.Ref{Field: "key_pair_id", Type: KeyPairs.Type, ID: in.KeyPairID, Weak: true})
	if err != nil || i.SubnetID == nil {
		return op, err
	}
	return op, network.AddPrimaryInterface(tx, i)
}

// PatchInstance applies a merge patch, and passes a change of security groups on to the primary interface.
func PatchInstance(tx *core.Tx, id string, patch []byte) (*api.Instance, error) {
	i, err := Instances.Get(tx, id)
	if err != nil {
		return nil, err
	}
	before := slices.Clone(i.SecurityGroupIDs)
	i, err = Instances.Patch(tx, id, patch)
	if err != nil || slices.Equal(before, i.SecurityGroupIDs) {
		return i, err
	}
	return i, network.RegroupPrimaryInterface(tx, i)
}

// Act starts one of the actions that take no arguments.
func Act(tx *core.Tx, id, action string) (*api.Operation, error) {
	return Instances.Act(tx, id, action, start{})
}

// Reboot restarts an instance.
func Reboot(tx *core.Tx, id string, in *api.InstanceReboot) (*api.Operation, error) {
	if in.Hard {
		return Act(tx, id, "hard reboot")
	}
	return Act(tx, id, "reboot")
}

// Resize changes an instance's flavor.
func Resize(tx *core.Tx, id string, in *api.InstanceResize) (*api.Operation, error) {
	return Instances.Act(tx, id, "resize", start{Args: in, Needs: []core.Ref{flavorRef(in.FlavorID)}})
}

// Rebuild changes an instance's image.
func Rebuild(tx *core.Tx, id string, in *api.InstanceRebuild) (*api.Operation, error) {
	return Instances.Act(tx, id, "rebuild", start{Args: in, Needs: []core.Ref{imageRef(in.ImageID)}})
}

func reinstall(tx *core.Tx, i *api.Instance, step core.Step) error {
	if step.Before == stopped {
		i.Status = stopped
	}
	return core.MergeArgs(tx, i, step)
}

func setLocked(locked bool) func(*core.Tx, *api.Instance, core.Step) error {
	return func(_ *core.Tx, i *api.Instance, _ core.Step) error {
		i.Locked = locked
		return nil
	}
}

func refuseLocked(i *api.Instance, action string) error {
	if !i.Locked || action == "lock" || action == "unlock" {
		return nil
	}
	return refusal.InvalidState.Errorf("The %s is locked. Unlock it before you %s it.",
		core.Describe("instance", &i.Resource), action)
}

func listAttachments(tx *core.Tx, i *api.Instance) error {
	interfaces, err := network.Interfaces.Referring(tx, i.ID)
	if err != nil {
		return err
	}
	i.InterfaceIDs = []string{}
	i.Addresses = []string{}
	for _, attached := range interfaces {
		i.InterfaceIDs = append(i.InterfaceIDs, attached.ID)
		i.Addresses = append(i.Addresses, attached.IPAddress)
	}
	i.VolumeIDs, err = tx.Referrers(i.ID, volume.Volumes.Type)
	return err
}

func dropAttachments(tx *core.Tx, i *api.Instance) error {
	if err := volume.DetachAll(tx, i.ID); err != nil {
		return err
	}
	return network.DetachAll(tx, i.ID)
}

// checkPrimaryInterface is for a saved state.
func checkPrimaryInterface(tx *core.Tx, i *api.Instance) error {
	attached, err := network.Interfaces.Referring(tx, i.ID)
	if err != nil {
		return err
	}
	primary := slices.DeleteFunc(attached, func(a *api.Interface) bool { return !a.Primary })
	if i.SubnetID == nil && len(primary) == 0 || len(primary) == 1 && primary[0].SubnetID == core.Deref(i.SubnetID) {
		return nil
	}
	return refusal.Invalidf("subnet_id",
		"must be the subnet of the instance's one primary interface, or null if it has none")
}
