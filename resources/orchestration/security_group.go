package orchestration

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/network"
	"github.com/onceplane/onceplane/resources/orchestration/template"
)

const maxRules = 50 // in each direction

var securityGroupType = &resourceType{
	names: template.Names{Optional: []string{
		"SecurityGroupName", "SecurityGroupIngress", "SecurityGroupEgress",
		"Description", "ResourceGroupId", "SecurityGroupType", "Tags", "VpcId",
	}},
	fixed:      []string{"VpcId"},
	attributes: []string{"SecurityGroupId", "SecurityGroupName"},
	blank:      func() properties { return &securityGroup{} },
	remove:     deleteBy("deleteSecurityGroup", network.SecurityGroups),
}

// A securityGroup is one of the cloud's, with its rules.
type securityGroup struct {
	SecurityGroupName                         template.Text
	SecurityGroupIngress, SecurityGroupEgress []jsontext.Value

	rules []api.SecurityGroupRuleCreate // from check
}

func (g *securityGroup) check(c *checker, name string) {
	c.name("SecurityGroupName", &g.SecurityGroupName, name)
	g.addRules(c, "SecurityGroupIngress", g.SecurityGroupIngress, api.RuleDirectionIngress, "Source")
	g.addRules(c, "SecurityGroupEgress", g.SecurityGroupEgress, api.RuleDirectionEgress, "Dest")
}

// addRules reads one direction's rules, whose keys for the other end start with peer.
func (g *securityGroup) addRules(c *checker, property string, rules []jsontext.Value, direction api.RuleDirection, peer string) {
	if len(rules) > maxRules {
		c.refuse(property, "the limit is %d rules", maxRules)
		return
	}
	names := template.Names{
		Noun: "key", Required: []string{"IpProtocol", "PortRange"},
		Optional: []string{peer + "CidrIp", "Ipv6" + peer + "CidrIp", "Policy", "Description", "NicType", "Priority"},
		Unsupported: []string{
			peer + "GroupId", peer + "GroupOwnerId", peer + "GroupOwnerAccount",
			peer + "PrefixListId", "SecurityGroupId", "SourcePortRange",
		},
	}
	for i, value := range rules {
		var keys map[string]template.Text
		at := fmt.Sprintf("%s.%d", property, i)
		c.err = cmp.Or(c.err, template.DecodeChecked(c.path+"."+at, value, names, &keys))
		rule := api.SecurityGroupRuleCreate{
			Direction: direction, RemoteCIDR: string(cmp.Or(keys[peer+"CidrIp"], keys["Ipv6"+peer+"CidrIp"], "0.0.0.0/0")),
		}
		c.length(at, template.Text(rule.RemoteCIDR), 64)
		readTraffic(c, at, keys, &rule)
		if !slices.Contains(g.rules, rule) {
			g.rules = append(g.rules, rule)
		}
	}
}

var protocols = map[string]api.RuleProtocol{
	"tcp": api.RuleProtocolTCP, "udp": api.RuleProtocolUDP, "icmp": api.RuleProtocolIcmp, "all": api.RuleProtocolAny,
}

func readTraffic(c *checker, at string, keys map[string]template.Text, rule *api.SecurityGroupRuleCreate) {
	rule.Protocol = protocols[strings.ToLower(string(keys["IpProtocol"]))]
	if rule.Protocol == "" {
		c.refuse(at+".IpProtocol", "use tcp, udp, icmp or all")
	}
	if !strings.EqualFold(string(cmp.Or(keys["Policy"], "accept")), "accept") {
		c.refuse(at+".Policy", "use accept: a security group here has no rules that drop")
	}
	ports := string(keys["PortRange"])
	if ports == "-1/-1" {
		return
	}
	_, _ = fmt.Sscanf(ports, "%d/%d", &rule.PortMin, &rule.PortMax) // a mistake does not print back the same
	if ports != fmt.Sprintf("%d/%d", rule.PortMin, rule.PortMax) ||
		rule.PortMin < 1 || rule.PortMin > rule.PortMax || rule.PortMax > 65535 {
		c.refuse(at+".PortRange", "use a range within 1/65535, such as 22/22, or -1/-1 for every port")
	}
}

func (g *securityGroup) create(tx *core.Tx) (*api.Operation, error) {
	return network.CreateSecurityGroup(txFor("createSecurityGroup", tx),
		&api.SecurityGroupCreate{Name: string(g.SecurityGroupName)})
}

// adjust keeps the rules that are right already, so that their ids stay.
func (g *securityGroup) adjust(tx *core.Tx, id string) (*api.Operation, error) {
	group, err := edit(tx, network.SecurityGroups.Kind, id, func(group *api.SecurityGroup) {
		group.Name = string(g.SecurityGroupName)
	})
	if err != nil {
		return nil, err
	}
	missing := slices.Clone(g.rules)
	for _, r := range slices.Clone(group.Rules) {
		have := api.SecurityGroupRuleCreate{Direction: r.Direction, Protocol: r.Protocol, RemoteCIDR: r.RemoteCIDR}
		if r.PortMin != nil {
			have.PortMin = *r.PortMin
			have.PortMax = *r.PortMax
		}
		i := slices.Index(missing, have)
		if i >= 0 {
			missing = slices.Delete(missing, i, i+1)
		} else if err := network.Rules.Delete(tx, r.ID); err != nil {
			return nil, err
		}
	}
	for _, rule := range missing {
		if _, err := network.CreateRule(tx, id, &rule); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

func (g *securityGroup) attributes(id string) map[string]string {
	return map[string]string{"SecurityGroupId": id, "SecurityGroupName": string(g.SecurityGroupName)}
}
