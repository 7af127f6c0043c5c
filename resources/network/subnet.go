package network

import (
	"fmt"
	"net/netip"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

// The prefix lengths that a subnet may have. A /30 has one address to hand out.
const widest, narrowest = 8, 30

// Subnets are ranges of a network's addresses.
var Subnets = &core.Machine[api.Subnet]{Kind: &core.Kind[api.Subnet]{
	Type:  subnetType,
	Quota: "subnets",
	Refs:  func(s *api.Subnet) []core.Ref { return []core.Ref{networkRef(s.NetworkID)} },
	Claim: func(s *api.Subnet) string { return rangeClaim(s.NetworkID, spanOf(rangeOf(s)).low) },
}}

// SubnetRef is the reference in a subnet_id field.
func SubnetRef(id string) core.Ref { return core.Ref{Field: "subnet_id", Type: subnetType, ID: id} }

// CreateSubnet makes a subnet that overlaps no other of its network.
func CreateSubnet(tx *core.Tx, in *api.SubnetCreate) (*api.Operation, error) {
	prefix, wrong := parseSubnetRange(in.CIDR)
	if err := refusal.Gather(wrong, tx.Require(networkRef(in.NetworkID))); err != nil {
		return nil, err
	}
	// A network's ranges do not overlap, so if any overlaps this one, the last that starts before its end does.
	other, err := Subnets.LastClaimant(tx, rangeClaim(in.NetworkID, 0), rangeClaim(in.NetworkID, spanOf(prefix).high))
	if err != nil {
		return nil, err
	}
	if other != nil && prefix.Overlaps(rangeOf(other)) {
		return nil, refusal.AlreadyExists.Errorf(
			"%s overlaps %s, which the %s has in the same network. Choose another range.",
			prefix, other.CIDR, core.Describe(subnetType, &other.Resource))
	}
	return Subnets.Create(tx, &api.Subnet{
		Resource: api.Resource{Name: in.Name}, NetworkID: in.NetworkID,
		CIDR: in.CIDR, GatewayIP: prefix.Addr().Next().String(),
	})
}

func parseSubnetRange(text string) (netip.Prefix, error) {
	prefix, err := parseRange("cidr", text)
	if err == nil && (!prefix.Addr().Is4() || prefix.Bits() < widest || prefix.Bits() > narrowest) {
		err = refusal.Invalidf("cidr", "must be an IPv4 range from /%d to /%d", widest, narrowest)
	}
	return prefix, err
}

func parseRange(field, text string) (netip.Prefix, error) {
	prefix, err := netip.ParsePrefix(text)
	switch {
	case err != nil:
		return prefix, refusal.Invalidf(field, "must be a range such as 10.0.1.0/24")
	case prefix != prefix.Masked():
		return prefix, refusal.Invalidf(field, "must start at the range's first address, as %s does", prefix.Masked())
	}
	return prefix, nil
}

func rangeOf(s *api.Subnet) netip.Prefix { return netip.MustParsePrefix(s.CIDR) }

// rangeClaim is the claim of a subnet that starts at an address. Those of one network sort as their addresses do.
func rangeClaim(networkID string, start int64) string {
	return fmt.Sprintf("in the network %s the range from %03d.%03d.%03d.%03d",
		networkID, start>>24, start>>16&255, start>>8&255, start&255)
}

// subnetClaim names the holder of an address to whoever else asks for it.
func subnetClaim(subnetID, address string) string {
	return fmt.Sprintf("the address %s in the subnet %s", address, subnetID)
}

// allocate takes an address of a subnet: the one wanted, or if that is empty the lowest free one. One that
// is wanted and taken is left for its [subnetClaim] to refuse.
func allocate(tx *core.Tx, s *api.Subnet, wanted string) (string, error) {
	p := poolOf(s.ID, rangeOf(s), 2) // the range's own address, and the gateway's
	if wanted == "" {
		return p.takeLowest(tx, "The "+core.Describe(subnetType, &s.Resource))
	}
	address, ok := p.parse(wanted)
	if !ok {
		return "", refusal.Invalidf("ip_address", "must be an address from %s to %s, which the subnet %s hands out",
			dotted(p.low), dotted(p.high), s.CIDR)
	}
	return wanted, p.take(tx, address)
}
