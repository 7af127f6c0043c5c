// Provision builds a small web site in the cloud API, as a deployment tool would. It keeps its state in
// $ONCEPLANE_RUN_DIR. After a failure or a kill, the next run goes on where the last one stopped.
//
// It is correct, unless -bug plants one of the bugs in bugs.go:
//
//	go build ./e2e/provisioner/provision
//	onceplane check --jobs 32 -- ./provision -bug key-per-attempt
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
)

func main() {
	log.SetFlags(0)
	var planted bug
	flag.Var(&planted, "bug", "the `name` of a bug to plant")
	flag.Parse()

	state, err := loadState(filepath.Join(os.Getenv("ONCEPLANE_RUN_DIR"), "state.json"))
	if err != nil {
		log.Fatal(err)
	}
	p := provisioner{api: newAPI(planted), state: state, bug: planted}
	address := p.site()
	if err := state.save(); err != nil {
		log.Fatal(err)
	}
	fmt.Println("the site is at", address)
}

// site builds everything, and returns the site's public address.
func (p provisioner) site() string {
	subnet := p.network()
	server := spec{
		FlavorID: p.find("/compute/flavors", "medium"),
		ImageID:  p.find("/compute/images", "ubuntu-24.04"),
		SubnetID: subnet, SecurityGroupIDs: []string{p.firewall()},
		KeyPairID: p.create(keyPairs, spec{Name: "deploy", PublicKey: "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5 deploy"}).ID,
	}
	server.Name = "web"
	web := p.create(instances, server)
	server.Name = "database"
	database := p.create(instances, server)
	p.tag(instances+"/"+web.ID, map[string]string{"role": "web", "env": "production"})
	p.storage(web.ID, database.ID)

	ip := p.create("/network/floating-ips", spec{Name: "www"})
	p.act("/network/floating-ips/"+ip.ID+"/actions/associate", spec{InterfaceID: web.InterfaceIDs[0]})

	channel := p.create("/notifications/channels", spec{Name: "on-call", Type: "email", Target: "on-call@example.com"})
	p.notify("/notifications/channels/" + channel.ID)
	return ip.Address
}

// network returns the id of a subnet that reaches the internet.
func (p provisioner) network() string {
	network := p.create("/network/networks", spec{Name: "site"})
	subnet := p.create("/network/subnets", spec{Name: "servers", NetworkID: network.ID, CIDR: "10.0.1.0/24"})
	router := p.create("/network/routers", spec{Name: "edge", ExternalGateway: true})
	p.act("/network/routers/"+router.ID+"/actions/add-subnet", spec{SubnetID: subnet.ID})
	return subnet.ID
}

// firewall returns the id of a security group that lets SSH and HTTPS in.
func (p provisioner) firewall() string {
	group := p.create("/network/security-groups", spec{Name: "servers"})
	for _, port := range []int{22, 443} {
		p.create("/network/security-groups/"+group.ID+"/rules", spec{
			Name: fmt.Sprint("port-", port), Direction: "ingress", Protocol: "tcp", PortMin: port, PortMax: port,
		})
	}
	return group.ID
}

// storage gives each instance a volume, and copies the database's through a snapshot.
func (p provisioner) storage(web, database string) {
	attached := func(name, instance string) string {
		volume := p.create(volumes, spec{Name: name, SizeGB: 20})
		p.act(volumes+"/"+volume.ID+"/actions/attach", spec{InstanceID: instance})
		return volume.ID
	}
	attached("uploads", web)
	data := attached("data", database)

	p.withTemporary("/volume/snapshots", spec{Name: "data-copy", VolumeID: data}, func(snapshot string) {
		p.createBy(snapshot+"/actions/restore", volumes, spec{Name: "staging"})
	})
	p.describe(volumes+"/"+data, "copied to staging")
	p.create("/storage/buckets", spec{Name: "backups"})
}
