package network

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

// What a saved state must keep to, and the addresses that its resources take.

func verifySubnet(s *api.Subnet) error {
	prefix, err := parseSubnetRange(s.CIDR)
	if err != nil {
		return err
	}
	gateway := prefix.Addr().Next().String()
	if s.GatewayIP != gateway {
		return refusal.Invalidf("gateway_ip", "must be %s, the range's second address", gateway)
	}
	return nil
}

// restoreSubnet finds a subnet that starts inside this one. Of two that overlap, one does.
func restoreSubnet(tx *core.Tx, s *api.Subnet) error {
	last, err := Subnets.LastClaimant(tx, rangeClaim(s.NetworkID, 0), rangeClaim(s.NetworkID, spanOf(rangeOf(s)).high))
	if err != nil || last.ID == s.ID {
		return err
	}
	return refusal.Invalidf("cidr", "overlaps %s, which the %s has in the same network",
		last.CIDR, core.Describe(subnetType, &last.Resource))
}

func restoreRouter(tx *core.Tx, r *api.Router) error {
	if len(r.SubnetIDs) > maxSubnets {
		return refusal.Invalidf("subnet_ids", "the limit is %d subnets", maxSubnets)
	}
	var earlier []netip.Prefix
	for i, id := range r.SubnetIDs {
		s, err := Subnets.Get(tx, id)
		if err != nil {
			return err
		}
		first, err := Routers.FirstReferring(tx, id)
		field := fmt.Sprint("subnet_ids.", i)
		switch {
		case err != nil:
			return err
		case first.ID != r.ID:
			return refusal.Invalidf(field, "is on the %s already, and a subnet has one router",
				core.Describe(routerType, &first.Resource))
		case slices.ContainsFunc(earlier, rangeOf(s).Overlaps):
			return refusal.Invalidf(field, "its range %s overlaps that of an earlier subnet of this router", s.CIDR)
		}
		earlier = append(earlier, rangeOf(s))
	}
	return nil
}

func verifyInterface(i *api.Interface) error {
	if i.Primary && core.Deref(i.InstanceID) == "" {
		return refusal.Invalidf("instance_id", "is required, since the interface is a primary one")
	}
	return nil
}

func restoreInterface(tx *core.Tx, i *api.Interface) error {
	return retake(tx, i.SubnetID, i.IPAddress)
}

func restoreLoadBalancer(tx *core.Tx, b *api.LoadBalancer) error {
	return retake(tx, b.SubnetID, b.IPAddress)
}

func retake(tx *core.Tx, subnetID, address string) error {
	if address == "" {
		return refusal.Invalidf("ip_address", "is required")
	}
	s, err := Subnets.Get(tx, subnetID)
	if err == nil {
		_, err = allocate(tx, s, address)
	}
	return err
}

func verifyRule(r *api.SecurityGroupRule) error {
	if r.PortMin != nil && r.PortMax == nil {
		return refusal.Invalidf("port_max", "is required with port_min")
	}
	_, wrongRange := parseRange("remote_cidr", r.RemoteCIDR)
	return refusal.Gather(checkPorts(r), wrongRange)
}

func restoreFloatingIP(tx *core.Tx, f *api.FloatingIP) error {
	p := floatingPool
	address, ok := p.parse(f.Address)
	if !ok {
		return refusal.Invalidf("address", "must be an address from %s to %s", dotted(p.low), dotted(p.high))
	}
	if _, taken, err := p.holding(tx, address); taken || err != nil {
		return cmp.Or(err, refusal.Invalidf("address", "an earlier floating IP has %s too", f.Address))
	}
	if err := p.take(tx, address); err != nil {
		return err
	}
	return checkAssociation(tx, f)
}

func checkAssociation(tx *core.Tx, f *api.FloatingIP) error {
	if f.InterfaceID == nil && f.RouterID == nil {
		return nil
	}
	if core.Deref(f.InterfaceID) == "" || core.Deref(f.RouterID) == "" {
		return refusal.Invalidf("router_id", "and interface_id go together: give both, or make both null")
	}
	i, noInterface := Interfaces.Get(tx, *f.InterfaceID)
	r, noRouter := Routers.Get(tx, *f.RouterID)
	first, err := FloatingIPs.FirstReferring(tx, *f.InterfaceID)
	err = cmp.Or(noInterface, noRouter, err)
	switch {
	case err != nil:
		return err
	case first.ID != f.ID:
		return refusal.Invalidf("interface_id", "has the %s already", core.Describe(FloatingIPs.Type, &first.Resource))
	case !slices.Contains(r.SubnetIDs, i.SubnetID):
		return refusal.Invalidf("router_id", "must be the router that has the interface's subnet, %s", i.SubnetID)
	}
	return nil
}
