package network

import (
	"cmp"
	"net/netip"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

// floatingRange is set aside for benchmarks by RFC 2544, so none of its addresses is anyone's.
const floatingRange = "198.18.0.0/15"

var floatingPool = poolOf(floatingRange, netip.MustParsePrefix(floatingRange), 1)

// FloatingIPs are public addresses that move between interfaces.
var FloatingIPs = &core.Machine[api.FloatingIP]{
	Kind: &core.Kind[api.FloatingIP]{
		Type:  "floating_ip",
		Quota: "floating_ips",
		Refs: func(f *api.FloatingIP) []core.Ref {
			router := core.Ref{Field: "router_id", Type: routerType, ID: core.Deref(f.RouterID)}
			return []core.Ref{interfaceRef(core.Deref(f.InterfaceID)), router}
		},
		Check: func(_ *core.Tx, f *api.FloatingIP) error {
			f.Name = cmp.Or(f.Name, f.Address)
			return nil
		},
		Release: func(tx *core.Tx, f *api.FloatingIP) error { return free(tx, floatingRange, f.Address) },
	},
	Actions: map[string]core.Action[api.FloatingIP]{
		"associate":    {From: []string{core.Active}, Undo: leaveInterface},
		"disassociate": {From: []string{core.Active}, Finish: leaveInterface},
	},
}

func interfaceRef(id string) core.Ref {
	return core.Ref{Field: "interface_id", Type: interfaceType, ID: id, Weak: true}
}

// CreateFloatingIP takes the sandbox's lowest free public address.
func CreateFloatingIP(tx *core.Tx, in *api.FloatingIPCreate) (*api.Operation, error) {
	address, err := floatingPool.takeLowest(tx, "The range "+floatingRange)
	if err != nil {
		return nil, err
	}
	return FloatingIPs.Create(tx, &api.FloatingIP{Resource: api.Resource{Name: in.Name}, Address: address})
}

// Associate points a floating IP at an interface, which it reserves at once.
func Associate(tx *core.Tx, id string, in *api.FloatingIPAssociate) (*api.Operation, error) {
	return FloatingIPs.Act(tx, id, "associate", core.Start[api.FloatingIP]{
		Needs: []core.Ref{interfaceRef(in.InterfaceID)},
		Accept: func(f *api.FloatingIP) error {
			if f.InterfaceID != nil {
				return refusal.InvalidState.Errorf("The %s points at the interface %s already. Disassociate it first.",
					core.Describe(FloatingIPs.Type, &f.Resource), *f.InterfaceID)
			}
			router, err := gatewayTo(tx, in.InterfaceID)
			if err != nil {
				return err
			}
			f.InterfaceID = &in.InterfaceID
			f.RouterID = new(router.ID)
			return nil
		},
	})
}

// gatewayTo returns the router that can carry a floating IP to an interface that has none.
func gatewayTo(tx *core.Tx, interfaceID string) (*api.Router, error) {
	i, err := Interfaces.Get(tx, interfaceID)
	if err != nil {
		return nil, err
	}
	others, err := FloatingIPs.Referring(tx, interfaceID)
	if err != nil {
		return nil, err
	}
	if len(others) > 0 {
		return nil, refusal.InUse.Errorf("The %s has the %s already. Disassociate that first.",
			core.Describe(interfaceType, &i.Resource), core.Describe(FloatingIPs.Type, &others[0].Resource))
	}
	router, err := Routers.FirstReferring(tx, i.SubnetID)
	if err != nil {
		return nil, err
	}
	if router == nil || !router.ExternalGateway {
		return nil, refusal.InvalidState.Errorf(
			"The %s cannot be reached from outside. Add its subnet %s to a router that has external_gateway.",
			core.Describe(interfaceType, &i.Resource), i.SubnetID)
	}
	// A router that is busy may be about to lose the subnet.
	return Routers.Source(tx, router.ID, "associate", core.Active)
}

// Disassociate takes a floating IP off its interface.
func Disassociate(tx *core.Tx, id string) (*api.Operation, error) {
	return FloatingIPs.Act(tx, id, "disassociate", core.Start[api.FloatingIP]{
		Accept: func(f *api.FloatingIP) error {
			if f.InterfaceID == nil {
				return refusal.InvalidState.Errorf("The %s is not associated.", core.Describe(FloatingIPs.Type, &f.Resource))
			}
			return nil
		},
	})
}

// disassociateFrom frees the floating IP of an interface that is going. Its own delete goes on.
func disassociateFrom(tx *core.Tx, interfaceID string) error {
	pointing, err := FloatingIPs.Referring(tx, interfaceID)
	if len(pointing) == 0 {
		return err
	}
	f := pointing[0]
	if f.Status != core.Deleting {
		if err := FloatingIPs.Supersede(tx, f); err != nil {
			return err
		}
	}
	f.InterfaceID = nil
	f.RouterID = nil
	return FloatingIPs.Save(tx, f)
}

func leaveInterface(_ *core.Tx, f *api.FloatingIP, _ core.Step) error {
	f.InterfaceID = nil
	f.RouterID = nil
	return nil
}
