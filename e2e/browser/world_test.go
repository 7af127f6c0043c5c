package browser_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/resources/api"
)

// A world is a sandbox in which operations end at once, and the means to attach things in it.
type world struct {
	*rig.Sandbox
	url string
}

func newWorld(t *testing.T) world { return worldOn(rig.Shared(t)) }

// twoWorlds are on one server. On PostgreSQL two calls of newWorld would start two.
func twoWorlds(t *testing.T) (first, second world) {
	server := rig.Shared(t)
	return worldOn(server), worldOn(server)
}

func worldOn(server *rig.Server) world {
	return world{server.Sandbox(`{"operation_delay_ms": 0}`), server.URL}
}

func (w world) open(t *testing.T, page string) *tab { return open(t, w.url, "/console/"+w.ID+"/"+page) }

func (w world) make(collection, name, more string, args ...any) string {
	return w.Cloud.Create(collection, fmt.Sprintf(`{"name": %q%s}`, name, fmt.Sprintf(more, args...)))
}

func (w world) act(path, field, id string) {
	w.Cloud.Post(path, fmt.Sprintf(`{%q: %q}`, field, id), rig.NewKey()).Is(http.StatusAccepted)
}

func (w world) network(name string) string { return w.make("/network/networks", name, "") }

func (w world) subnet(name, network, cidr string) string {
	return w.make("/network/subnets", name, `, "network_id": %q, "cidr": %q`, network, cidr)
}

func (w world) router(name string, subnets ...string) {
	id := w.make("/network/routers", name, `, "external_gateway": true`)
	for _, subnet := range subnets {
		w.act("/network/routers/"+id+"/actions/add-subnet", "subnet_id", subnet)
	}
}

func (w world) instance(name, subnet string) string {
	return w.make("/compute/instances", name,
		`, "flavor_id": "small", "image_id": "debian-12", "user_data": "hunter2", "subnet_id": %q`, subnet)
}

// volume is attached to the instance, unless that is empty.
func (w world) volume(name string, size int, instance string) string {
	id := w.make(volumes, name, `, "size_gb": %d, "tags": {"team": "db"}`, size)
	if instance != "" {
		w.act(volumes+"/"+id+"/actions/attach", "instance_id", instance)
	}
	return id
}

func (w world) address(name, instance string) {
	primary := rig.Read[api.Instance](w.Cloud, "/compute/instances/"+instance).InterfaceIDs[0]
	w.act("/network/floating-ips/"+w.make("/network/floating-ips", name, "")+"/actions/associate", "interface_id", primary)
}

func (w world) connect(instance, subnet string) {
	id := w.make("/network/interfaces", "eth1", `, "subnet_id": %q`, subnet)
	w.act("/network/interfaces/"+id+"/actions/attach", "instance_id", instance)
}

// shop is a site in three subnets with two tiers of the given width, and some things that are attached to nothing.
func (w world) shop(name string, width int) {
	network := w.network(name)
	front := w.subnet("front", network, "10.0.1.0/24")
	back := w.subnet("back", network, "10.0.2.0/24")
	w.subnet("spare", network, "10.0.3.0/24")
	w.router(name+"-edge", front, back)
	w.make("/network/load-balancers", "www", `, "subnet_id": %q`, front)
	bastion := w.instance("bastion", front)
	w.address("ssh", bastion)
	w.connect(bastion, back)
	for i := 1; i <= width; i++ {
		w.volume(fmt.Sprint("cache-", i), 10, w.instance(fmt.Sprint("web-", i), front))
		database := w.instance(fmt.Sprint("db-", i), back)
		w.volume(fmt.Sprint("data-", i), 500, database)
		w.volume(fmt.Sprint("wal-", i), 50, database)
	}
	w.Cloud.Post("/compute/instances/"+w.instance("batch", back)+"/actions/stop", "", rig.NewKey()).Is(http.StatusAccepted)
	w.volume("old-backup", 200, "")
}
