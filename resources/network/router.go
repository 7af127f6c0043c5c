package network

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

const maxSubnets = 200 // of a router

// Routers connect subnets, and with a gateway carry their floating IPs.
var Routers = &core.Machine[api.Router]{
	Kind: &core.Kind[api.Router]{
		Type:      routerType,
		Quota:     "routers",
		Refs:      func(r *api.Router) []core.Ref { return core.Each(SubnetRef(""), r.SubnetIDs) },
		Check:     keepGateway,
		CanDelete: refuseConnected,
	},
	Actions: map[string]core.Action[api.Router]{
		"add-subnet":    {From: []string{core.Active}, Undo: dropSubnet},
		"remove-subnet": {From: []string{core.Active}, Finish: dropSubnet},
	},
}

// CreateRouter makes a router with no subnets.
func CreateRouter(tx *core.Tx, in *api.RouterCreate) (*api.Operation, error) {
	return Routers.Create(tx, &api.Router{Resource: api.Resource{Name: in.Name}, ExternalGateway: in.ExternalGateway})
}

// AddSubnet connects a subnet, which it reserves at once.
func AddSubnet(tx *core.Tx, id string, in *api.RouterSubnet) (*api.Operation, error) {
	return Routers.Act(tx, id, "add-subnet", core.Start[api.Router]{
		Args: in.SubnetID, Needs: []core.Ref{SubnetRef(in.SubnetID)},
		Accept: func(r *api.Router) error {
			if err := checkConnectable(tx, r, in.SubnetID); err != nil {
				return err
			}
			r.SubnetIDs = append(r.SubnetIDs, in.SubnetID)
			return nil
		},
	})
}

// RemoveSubnet disconnects a subnet in which no interface has a floating IP.
func RemoveSubnet(tx *core.Tx, id string, in *api.RouterSubnet) (*api.Operation, error) {
	return Routers.Act(tx, id, "remove-subnet", core.Start[api.Router]{
		Args: in.SubnetID, Needs: []core.Ref{SubnetRef(in.SubnetID)},
		Accept: func(r *api.Router) error {
			if !slices.Contains(r.SubnetIDs, in.SubnetID) {
				return refusal.InvalidState.Errorf("The %s does not have the subnet %s.",
					core.Describe(routerType, &r.Resource), in.SubnetID)
			}
			carried, err := floatingIPIn(tx, in.SubnetID)
			return cmp.Or(err, refuseCarrying(r, carried))
		},
	})
}

func checkConnectable(tx *core.Tx, r *api.Router, subnetID string) error {
	s, err := Subnets.Get(tx, subnetID)
	if err != nil {
		return err
	}
	holder, err := Routers.FirstReferring(tx, subnetID)
	if err != nil {
		return err
	}
	if holder != nil {
		return refusal.InUse.Errorf("The %s is on the %s already, and a subnet has one router.",
			core.Describe(subnetType, &s.Resource), core.Describe(routerType, &holder.Resource))
	}
	if len(r.SubnetIDs) >= maxSubnets {
		return refusal.QuotaExceeded.Errorf("The %s has no room for another subnet: the limit is %d. Remove one first.",
			core.Describe(routerType, &r.Resource), maxSubnets)
	}
	for _, id := range r.SubnetIDs {
		other, err := Subnets.Get(tx, id)
		if err != nil {
			return err
		}
		if rangeOf(s).Overlaps(rangeOf(other)) {
			return refusal.AlreadyExists.Errorf("%s overlaps %s, which this router has through the %s.",
				s.CIDR, other.CIDR, core.Describe(subnetType, &other.Resource))
		}
	}
	return nil
}

func dropSubnet(_ *core.Tx, r *api.Router, step core.Step) error {
	var dropped string
	err := json.Unmarshal(step.Args, &dropped)
	r.SubnetIDs = slices.DeleteFunc(r.SubnetIDs, func(id string) bool { return id == dropped })
	return err
}

func keepGateway(tx *core.Tx, r *api.Router) error {
	if r.ExternalGateway {
		return nil
	}
	carried, err := FloatingIPs.FirstReferring(tx, r.ID)
	return cmp.Or(err, refuseCarrying(r, carried))
}

// floatingIPIn returns the oldest floating IP that points at an interface of the subnet, or nil.
func floatingIPIn(tx *core.Tx, subnetID string) (*api.FloatingIP, error) {
	id, err := tx.Store.FirstReferrerThrough(subnetID, "interface_id")
	if id == "" {
		return nil, err
	}
	return FloatingIPs.Find(tx, id)
}

// refuseCarrying refuses a change that would cut off a floating IP, unless that is nil.
func refuseCarrying(r *api.Router, carried *api.FloatingIP) error {
	if carried == nil {
		return nil
	}
	return refusal.InUse.Errorf("The %s is in use by the %s. Disassociate that first.",
		core.Describe(routerType, &r.Resource), core.Describe(FloatingIPs.Type, &carried.Resource))
}

func refuseConnected(tx *core.Tx, r *api.Router) error {
	if len(r.SubnetIDs) == 0 {
		return nil
	}
	s, err := Subnets.Get(tx, r.SubnetIDs[0])
	if err != nil {
		return err
	}
	return refusal.InUse.Errorf("The %s still has the %s. Remove that first.",
		core.Describe(routerType, &r.Resource), core.Describe(subnetType, &s.Resource))
}
