// Package topology arranges a sandbox's resources into a picture of what is attached to what.
//
// Attachment in a cloud is nearly a tree: a network holds subnets, a subnet holds instances, and an instance holds
// volumes and addresses. So the picture is nested boxes, which the browser's grid lays out at any width, and no lines
// cross. What belongs in two places, such as a router between subnets, is drawn in both.
//
// It may import resources/browse and below, and knows nothing of routes.
package topology

import (
	"fmt"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/browse"
	"github.com/onceplane/onceplane/resources/core"
)

// A Node is one resource in one place.
type Node struct {
	Type, ID, Name, Status string
	// Note is its most telling field, such as an address or a size.
	Note string
	// Again says that the resource has its first place elsewhere in the picture.
	Again bool
	// Wide says that it holds too much for one column.
	Wide bool
	// Routers join a subnet to others. Attached is all else that the node holds.
	Routers, Attached []*Node
}

// A Picture has each resource of a [browse.Topology] at least once, unless what holds it was cut from that.
type Picture struct {
	Networks []*Node
	// Loose are attached to no network.
	Loose []*Node
	// Groups have the mock's objects.
	Groups []Group
	// Repeats says that something is drawn more than once.
	Repeats bool
	// Rows say the same in words.
	Rows []Row
}

// A Row is a resource with all that it is attached to.
type Row struct {
	*Node
	To []*Node
}

// Draw arranges the resources.
func Draw(t browse.Topology) Picture {
	d := &drawing{first: map[string]*Node{}, holders: map[string][]*Node{}}
	for i := range t.Networks {
		d.Networks = append(d.Networks, d.node("network", &t.Networks[i].Resource, ""))
	}
	for i, subnet := range t.Subnets {
		d.attach(subnet.NetworkID, "subnet", &t.Subnets[i].Resource, subnet.CIDR)
	}
	for i := range t.Routers {
		d.router(&t.Routers[i])
	}
	for i, balancer := range t.LoadBalancers {
		d.attach(balancer.SubnetID, "load_balancer", &t.LoadBalancers[i].Resource, balancer.IPAddress)
	}
	d.instances(t.Instances, t.Interfaces)
	for i, address := range t.FloatingIPs {
		n := d.attach(core.Deref(address.InterfaceID), "floating_ip", &t.FloatingIPs[i].Resource, address.Address)
		if n != nil && n.Name == n.Note {
			n.Note = ""
		}
	}
	for i, volume := range t.Volumes {
		d.attach(core.Deref(volume.InstanceID), "volume", &t.Volumes[i].Resource, fmt.Sprint(volume.SizeGB, " GB"))
	}
	d.objects(t.Objects)
	return d.finish()
}

type drawing struct {
	Picture
	// first has each resource's first place, by id. An instance's interface leads to the instance, in that subnet.
	first   map[string]*Node
	holders map[string][]*Node
	drawn   []*Node
}

func (d *drawing) node(resourceType string, r *api.Resource, note string) *Node {
	n := &Node{Type: resourceType, ID: r.ID, Name: r.Name, Status: r.Status, Note: note, Again: d.first[r.ID] != nil}
	d.Repeats = d.Repeats || n.Again
	if !n.Again {
		d.addFirst(n)
	}
	return n
}

// addFirst records a resource's first place.
func (d *drawing) addFirst(n *Node) {
	d.first[n.ID] = n
	d.drawn = append(d.drawn, n)
}

// attach draws a resource in its holder, or loose if it has none. It returns nil if the holder is not in the picture.
func (d *drawing) attach(holderID, resourceType string, r *api.Resource, note string) *Node {
	holder := d.first[holderID]
	if holder == nil && holderID != "" {
		return nil
	}
	n := d.node(resourceType, r, note)
	if holder == nil {
		d.Loose = append(d.Loose, n)
	} else {
		holder.Attached = append(holder.Attached, n)
		d.holders[n.ID] = append(d.holders[n.ID], holder)
	}
	return n
}

func (d *drawing) router(r *api.Router) {
	note := ""
	if r.ExternalGateway {
		note = "external gateway"
	}
	if len(r.SubnetIDs) == 0 {
		d.attach("", "router", &r.Resource, note)
	}
	for _, id := range r.SubnetIDs {
		if subnet, ok := d.first[id]; ok {
			subnet.Routers = append(subnet.Routers, d.node("router", &r.Resource, note))
			d.holders[r.ID] = append(d.holders[r.ID], subnet)
		}
	}
}

// instances draws each instance in every subnet where it has an interface, the primary one's first. An interface
// is drawn itself only while no instance has it.
func (d *drawing) instances(instances []api.Instance, interfaces []api.Interface) {
	byInstance := map[string][]*api.Interface{}
	for i := range interfaces {
		id := core.Deref(interfaces[i].InstanceID)
		place := len(byInstance[id])
		if interfaces[i].Primary {
			place = 0
		}
		byInstance[id] = slices.Insert(byInstance[id], place, &interfaces[i])
	}
	for i := range instances {
		instance := &instances[i]
		inSubnet := map[string]*Node{}
		if len(instance.InterfaceIDs) == 0 {
			d.attach(core.Deref(instance.SubnetID), "instance", &instance.Resource, "")
		}
		for _, port := range byInstance[instance.ID] {
			n := inSubnet[port.SubnetID]
			if n != nil {
				n.Note += ", " + port.IPAddress
			} else {
				inSubnet[port.SubnetID] = d.attach(port.SubnetID, "instance", &instance.Resource, port.IPAddress)
			}
			d.first[port.ID] = inSubnet[port.SubnetID]
		}
	}
	for _, port := range byInstance[""] {
		d.attach(port.SubnetID, "interface", &port.Resource, port.IPAddress)
	}
}

func (d *drawing) finish() Picture {
	slices.SortStableFunc(d.Loose, func(a, b *Node) int { return strings.Compare(a.Type, b.Type) })
	for _, n := range d.drawn {
		d.Rows = append(d.Rows, Row{n, d.holders[n.ID]})
	}
	return d.Picture
}

// A Count is how many resources of a type the picture has.
type Count struct {
	Type  string
	Count int
}

// Legend lists the types in the picture.
func (p Picture) Legend() (legend []Count) {
	types, rows := xslices.Group(p.Rows, func(row Row) string { return row.Type })
	for _, t := range types {
		legend = append(legend, Count{t, len(rows[t])})
	}
	return legend
}
