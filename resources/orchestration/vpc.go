package orchestration

import (
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/network"
	"github.com/onceplane/onceplane/resources/orchestration/template"
)

var vpcType = &resourceType{
	names: template.Names{Optional: []string{
		"VpcName",
		"CidrBlock", "Description", "EnableIpv6", "Ipv6CidrBlock", "Ipv6Isp",
		"ResourceGroupId", "SecondaryCidrBlocks", "Tags", "UserCidr",
	}},
	attributes: []string{"VpcId", "VpcName", "VRouterId", "RouteTableId"},
	blank:      func() properties { return &vpc{} },
	remove:     deleteBy("deleteNetwork", network.Networks),
}

// A vpc is a network.
type vpc struct{ VpcName template.Text }

func (v *vpc) check(c *checker, name string) { c.name("VpcName", &v.VpcName, name) }

func (v *vpc) create(tx *core.Tx) (*api.Operation, error) {
	return network.CreateNetwork(txFor("createNetwork", tx), &api.NetworkCreate{Name: string(v.VpcName)})
}

func (v *vpc) adjust(tx *core.Tx, id string) (*api.Operation, error) {
	_, err := edit(tx, network.Networks.Kind, id, func(n *api.Network) { n.Name = string(v.VpcName) })
	return nil, err
}

// attributes names a router and a route table that exist nowhere else.
func (v *vpc) attributes(id string) map[string]string {
	return map[string]string{
		"VpcId": id, "VpcName": string(v.VpcName), "VRouterId": "vrt-" + id, "RouteTableId": "vtb-" + id,
	}
}

var vSwitchType = &resourceType{
	names: template.Names{
		Required: []string{"VpcId", "CidrBlock"},
		Optional: []string{"VSwitchName", "Description", "Ipv6CidrBlock", "Tags", "VpcIpv6CidrBlock", "ZoneId", "ZoneType"},
	},
	fixed:      []string{"VpcId", "CidrBlock", "ZoneId"},
	attributes: []string{"VSwitchId", "VSwitchName", "CidrBlock", "Ipv6CidrBlock"},
	blank:      func() properties { return &vSwitch{} },
	remove:     deleteBy("deleteSubnet", network.Subnets),
}

// A vSwitch is a subnet.
type vSwitch struct {
	VSwitchName, CidrBlock template.Text
	VpcID                  template.Text `json:"VpcId"`
}

func (v *vSwitch) check(c *checker, name string) {
	c.name("VSwitchName", &v.VSwitchName, name)
	c.length("CidrBlock", v.CidrBlock, 64)
	if v.VpcID == "" {
		c.refuse("VpcId", "the id is empty")
	}
}

func (v *vSwitch) create(tx *core.Tx) (*api.Operation, error) {
	return network.CreateSubnet(txFor("createSubnet", tx),
		&api.SubnetCreate{Name: string(v.VSwitchName), NetworkID: string(v.VpcID), CIDR: string(v.CidrBlock)})
}

func (v *vSwitch) adjust(tx *core.Tx, id string) (*api.Operation, error) {
	_, err := edit(tx, network.Subnets.Kind, id, func(s *api.Subnet) { s.Name = string(v.VSwitchName) })
	return nil, err
}

func (v *vSwitch) attributes(id string) map[string]string {
	return map[string]string{
		"VSwitchId": id, "VSwitchName": string(v.VSwitchName), "CidrBlock": string(v.CidrBlock), "Ipv6CidrBlock": "",
	}
}
