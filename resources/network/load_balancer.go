package network

import (
	"fmt"
	"net/netip"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

// LoadBalancers spread the traffic to an address of a subnet over their members.
var LoadBalancers = &core.Machine[api.LoadBalancer]{Kind: &core.Kind[api.LoadBalancer]{
	Type:  "load_balancer",
	Quota: "load_balancers",
	Refs:  func(b *api.LoadBalancer) []core.Ref { return []core.Ref{SubnetRef(b.SubnetID)} },
	Claim: func(b *api.LoadBalancer) string { return subnetClaim(b.SubnetID, b.IPAddress) },
	Check: func(_ *core.Tx, b *api.LoadBalancer) error {
		return refusal.Gather(checkListeners(b.Listeners), checkMembers(b.Members))
	},
	Release: func(tx *core.Tx, b *api.LoadBalancer) error { return free(tx, b.SubnetID, b.IPAddress) },
}}

// CreateLoadBalancer makes a load balancer with no members, and takes its address at once.
func CreateLoadBalancer(tx *core.Tx, in *api.LoadBalancerCreate) (*api.Operation, error) {
	s, err := Subnets.Follow(tx, SubnetRef(in.SubnetID))
	if err := refusal.Gather(err, checkListeners(in.Listeners)); err != nil {
		return nil, err
	}
	address, err := allocate(tx, s, "")
	if err != nil {
		return nil, err
	}
	return LoadBalancers.Create(tx, &api.LoadBalancer{
		Resource: api.Resource{Name: in.Name}, SubnetID: s.ID, IPAddress: address, Listeners: in.Listeners,
	})
}

// ReplaceMembers replaces all of a load balancer's members.
func ReplaceMembers(tx *core.Tx, id string, in *api.LoadBalancerMembers) (*api.LoadBalancer, error) {
	return LoadBalancers.Update(tx, id, func(b *api.LoadBalancer) error {
		b.Members = in.Members
		return nil
	})
}

func checkListeners(listeners []api.Listener) error {
	type socket struct {
		udp  bool
		port int
	}
	var wrong refusal.Fields
	taken := map[socket]bool{}
	for i, l := range listeners {
		s := socket{l.Protocol == api.ListenerProtocolUDP, l.Port}
		if taken[s] {
			wrong.Add(fmt.Sprintf("listeners.%d.port", i), "an earlier listener has this port")
		}
		taken[s] = true
	}
	return refusal.Invalid(wrong...)
}

func checkMembers(members []api.Member) error {
	var wrong refusal.Fields
	for i, m := range members {
		if _, err := netip.ParseAddr(m.Address); err != nil {
			wrong.Add(fmt.Sprintf("members.%d.address", i), "must be an IP address such as 10.0.1.10")
		}
	}
	return refusal.Invalid(wrong...)
}
