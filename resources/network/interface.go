package network

import (
	"slices"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

// Interfaces are addresses in a subnet that an instance can be given.
var Interfaces = &core.Machine[api.Interface]{
	Kind: &core.Kind[api.Interface]{
		Type:  interfaceType,
		Quota: "interfaces",
		Refs: func(i *api.Interface) []core.Ref {
			return append([]core.Ref{SubnetRef(i.SubnetID), core.AttachedTo(core.Deref(i.InstanceID))},
				SecurityGroupRefs(i.SecurityGroupIDs)...)
		},
		Claim: func(i *api.Interface) string { return subnetClaim(i.SubnetID, i.IPAddress) },
		CanDelete: func(tx *core.Tx, i *api.Interface) error {
			advice := "Detach it first."
			if i.Primary {
				advice = "It goes when that is deleted."
			}
			return tx.RefuseAttached(interfaceType, &i.Resource, core.AttachedTo(core.Deref(i.InstanceID)), advice)
		},
		Release: func(tx *core.Tx, i *api.Interface) error {
			if err := disassociateFrom(tx, i.ID); err != nil {
				return err
			}
			return free(tx, i.SubnetID, i.IPAddress)
		},
	},
	Actions: map[string]core.Action[api.Interface]{
		"attach": {From: []string{core.Active}, Undo: leaveInstance},
		"detach": {From: []string{core.Active}, Finish: leaveInstance},
	},
}

// CreateInterface makes an interface, and takes its address at once.
func CreateInterface(tx *core.Tx, in *api.InterfaceCreate) (*api.Operation, error) {
	i, err := newInterface(tx, in)
	if err != nil {
		return nil, err
	}
	return Interfaces.Create(tx, i)
}

// AddPrimaryInterface gives a new instance an interface in its subnet.
func AddPrimaryInterface(tx *core.Tx, instance *api.Instance) error {
	i, err := newInterface(tx, &api.InterfaceCreate{
		Name: instance.Name, SubnetID: *instance.SubnetID, SecurityGroupIDs: slices.Clone(instance.SecurityGroupIDs),
	})
	if err != nil {
		return err
	}
	i.InstanceID = new(instance.ID)
	i.Primary = true
	_, err = Interfaces.Add(tx, i)
	return err
}

func newInterface(tx *core.Tx, in *api.InterfaceCreate) (*api.Interface, error) {
	s, err := Subnets.Follow(tx, SubnetRef(in.SubnetID))
	i := &api.Interface{Resource: api.Resource{Name: in.Name}, SubnetID: in.SubnetID, SecurityGroupIDs: in.SecurityGroupIDs}
	if err == nil {
		i.IPAddress, err = allocate(tx, s, in.IPAddress)
	}
	return i, refusal.Gather(err, tx.Require(SecurityGroupRefs(in.SecurityGroupIDs)...))
}

// RegroupPrimaryInterface gives an instance's primary interface, if it has one, the instance's security groups.
func RegroupPrimaryInterface(tx *core.Tx, instance *api.Instance) error {
	attached, err := Interfaces.Referring(tx, instance.ID)
	for _, i := range attached {
		if i.Primary {
			i.SecurityGroupIDs = slices.Clone(instance.SecurityGroupIDs)
			return Interfaces.Save(tx, i)
		}
	}
	return err
}

// Attach reserves an interface for an instance at once, and attaches it when the operation ends.
func Attach(tx *core.Tx, id string, in *api.InterfaceAttach) (*api.Operation, error) {
	return Interfaces.Act(tx, id, "attach", core.Start[api.Interface]{
		Needs: []core.Ref{core.AttachedTo(in.InstanceID)},
		Accept: func(i *api.Interface) error {
			if i.InstanceID != nil {
				return refusal.InvalidState.Errorf("The %s is attached to the instance %s already.",
					core.Describe(interfaceType, &i.Resource), *i.InstanceID)
			}
			i.InstanceID = &in.InstanceID
			return nil
		},
	})
}

// Detach takes an interface off its instance.
func Detach(tx *core.Tx, id string) (*api.Operation, error) {
	return Interfaces.Act(tx, id, "detach", core.Start[api.Interface]{
		Accept: func(i *api.Interface) error {
			name := core.Describe(interfaceType, &i.Resource)
			switch {
			case i.InstanceID == nil:
				return refusal.InvalidState.Errorf("The %s is not attached.", name)
			case i.Primary:
				return refusal.InvalidState.Errorf(
					"The %s is the primary one of the instance %s, and goes only when that is deleted.", name, *i.InstanceID)
			}
			return nil
		},
	})
}

// DetachAll removes the primary interface of an instance that is going, and frees its others.
func DetachAll(tx *core.Tx, instanceID string) error {
	attached, err := Interfaces.Referring(tx, instanceID)
	if err != nil {
		return err
	}
	for _, i := range attached {
		if i.Primary {
			err = Interfaces.Remove(tx, i)
		} else if err = Interfaces.Supersede(tx, i); err == nil {
			i.InstanceID = nil
			err = Interfaces.Save(tx, i)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func leaveInstance(_ *core.Tx, i *api.Interface, _ core.Step) error {
	i.InstanceID = nil
	return nil
}
