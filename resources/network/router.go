package network

import (
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/onceplane/onceplane/internal/api"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/core"
)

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
				return refusal.InvalidState.Errorf("The %s does not have the subnet %s.", core.Describe(routerType, &r.Resource), in.SubnetID)
			}
			return refuseCarrying(tx, r, in.SubnetID)
		},
	})
}

func checkConnectable(tx *core.Tx, r *api.Router, subnetID string) error {
	s, err := Subnets.Get(tx, subnetID)
	if err != nil {
		return err
	}
	holder, err := routerOf(tx, subnetID)
	if err != nil {
		return err
	}
	if holder != nil {
		return refusal.InUse.Errorf("The %s is on the %s already, and a subnet has one router.",
			core.Describe(subnetType, &s.Resource), core.Describe(routerType, &holder.Resource))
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

// routerOf returns a subnet's router, or nil.
func routerOf(tx *core.Tx, subnetID string) (*api.Router, error) {
	routers, err := Routers.Referring(tx, subnetID)
	if len(routers) == 0 {
		return nil, err
	}
	return routers[0], nil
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
	return refuseCarrying(tx, r, r.SubnetIDs...)
}

// refuseCarrying refuses if the router carries a floating IP into one of the subnets.
func refuseCarrying(tx *core.Tx, r *api.Router, subnetIDs ...string) error {
	carried, err := FloatingIPs.Referring(tx, r.ID)
	if err != nil {
		return err
	}
	for _, f := range carried {
		target, err := Interfaces.Get(tx, core.Deref(f.InterfaceID))
		if err != nil {
			return err
		}
		if slices.Contains(subnetIDs, target.SubnetID) {
			return refusal.InUse.Errorf("The %s is in use by the %s. Disassociate that first.",
				core.Describe(routerType, &r.Resource), core.Describe(FloatingIPs.Type, &f.Resource))
		}
	}
	return nil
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
