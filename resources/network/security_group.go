package network

import (
	"cmp"
	"fmt"
	"net/netip"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

const maxRules = 2000 // of a group

// SecurityGroups are sets of rules.
var SecurityGroups = &core.Machine[api.SecurityGroup]{Kind: &core.Kind[api.SecurityGroup]{
	Type:    securityGroupType,
	Quota:   "security_groups",
	Gather:  listRules,
	Strip:   func(g *api.SecurityGroup) { g.Rules = nil },
	Release: func(tx *core.Tx, g *api.SecurityGroup) error { return Rules.RemoveReferring(tx, g.ID) },
}}

// Rules are the traffic that security groups let pass.
var Rules = &core.Kind[api.SecurityGroupRule]{
	Type:   "security_group_rule",
	Quota:  "security_group_rules",
	Parent: func(r *api.SecurityGroupRule) string { return r.SecurityGroupID },
	Refs: func(r *api.SecurityGroupRule) []core.Ref {
		return []core.Ref{
			{Field: "security_group_id", Type: securityGroupType, ID: r.SecurityGroupID, Weak: true, Most: maxRules},
		}
	},
	Claim: func(r *api.SecurityGroupRule) string {
		return fmt.Sprintf("the traffic %q in the security group %s", traffic(r), r.SecurityGroupID)
	},
}

// SecurityGroupRefs are the references in a security_group_ids field.
func SecurityGroupRefs(ids []string) []core.Ref {
	return core.Each(core.Ref{Field: "security_group_ids", Type: securityGroupType}, ids)
}

// CreateSecurityGroup makes a group with no rules.
func CreateSecurityGroup(tx *core.Tx, in *api.SecurityGroupCreate) (*api.Operation, error) {
	return SecurityGroups.Create(tx, &api.SecurityGroup{Resource: api.Resource{Name: in.Name}})
}

// ListRules returns a page of a group's rules.
func ListRules(tx *core.Tx, groupID string, q core.Query) (*core.Page[api.SecurityGroupRule], error) {
	if _, err := SecurityGroups.GetMeta(tx, groupID); err != nil {
		return nil, err
	}
	return Rules.ListIn(tx, groupID, q)
}

// CreateRule adds a rule to a group.
func CreateRule(tx *core.Tx, groupID string, in *api.SecurityGroupRuleCreate) (*api.SecurityGroupRule, error) {
	group, err := SecurityGroups.GetMeta(tx, groupID)
	if err != nil {
		return nil, err
	}
	if err := tx.CheckPrecondition(group); err != nil {
		return nil, err
	}
	r := &api.SecurityGroupRule{
		SecurityGroupID: groupID, Direction: in.Direction, Protocol: cmp.Or(in.Protocol, api.RuleProtocolAny),
		PortMin: core.Nullable(in.PortMin), PortMax: core.Nullable(cmp.Or(in.PortMax, in.PortMin)),
		RemoteCIDR: cmp.Or(in.RemoteCIDR, "0.0.0.0/0"),
	}
	_, wrongRange := parseRange("remote_cidr", r.RemoteCIDR)
	if err := refusal.Gather(checkPorts(r), wrongRange); err != nil {
		return nil, err
	}
	r.Name = cmp.Or(in.Name, traffic(r))
	return Rules.Add(tx, r)
}

func checkPorts(r *api.SecurityGroupRule) error {
	switch {
	case r.PortMax == nil:
		return nil
	case r.PortMin == nil:
		return refusal.Invalidf("port_min", "is required with port_max")
	case r.Protocol != api.RuleProtocolTCP && r.Protocol != api.RuleProtocolUDP:
		return refusal.Invalidf("protocol", "must be tcp or udp in a rule with ports")
	case *r.PortMax < *r.PortMin:
		return refusal.Invalidf("port_max", "must be at least port_min, which is %d", *r.PortMin)
	}
	return nil
}

// traffic words what a rule matches, in one way however the rule was written.
func traffic(r *api.SecurityGroupRule) string {
	ports := ""
	if r.PortMin != nil {
		ports = fmt.Sprintf(" %d-%d", *r.PortMin, *r.PortMax)
	}
	return fmt.Sprintf("%s %s%s %s", r.Direction, r.Protocol, ports, netip.MustParsePrefix(r.RemoteCIDR))
}

func listRules(tx *core.Tx, g *api.SecurityGroup) (err error) {
	g.Rules, err = Rules.AllIn(tx, g.ID)
	return err
}
