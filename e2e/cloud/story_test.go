package cloud_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/resources/api"
)

func TestAStackIsBuiltRefusedOutOfOrderAndTornDown(t *testing.T) {
	t.Parallel()
	p := newProject(t)

	network := p.create(networks, `{"name": "production"}`)
	subnet := p.create(subnets, `{"name": "web", "network_id": %q, "cidr": "10.0.1.0/24"}`, network)
	router := p.create(routers, `{"name": "edge", "external_gateway": true}`)
	p.done(p.act(router, "add-subnet", `{"subnet_id": %q}`, subnet))
	group := p.create(securityGroups, `{"name": "https"}`)
	rule := p.create(group.sub("rules"), `{"direction": "ingress", "protocol": "tcp", "port_min": 443}`)
	keyPair := p.create(keyPairs, `{"name": "laptop", "public_key": "ssh-ed25519 AAAA"}`)
	instance := p.instance(`, "subnet_id": %q, "security_group_ids": [%q], "key_pair_id": %q`, subnet, group, keyPair)
	primary := p.primaryOf(instance)
	volume := p.create(volumes, `{"name": "data", "size_gb": 10, "type": "ssd"}`)
	p.done(p.act(volume, "attach", `{"instance_id": %q}`, instance))
	floating := p.create(floatingIPs, ``)
	p.done(p.act(floating, "associate", `{"interface_id": %q}`, primary))
	balancer := p.create(loadBalancers, `{"name": "www", "subnet_id": %q, "listeners": [{"protocol": "https", "port": 443}]}`, subnet)
	p.Do(http.MethodPut, balancer.sub("members"), `{"members": [{"address": "10.0.1.2", "port": 8443}]}`).Is(http.StatusOK)

	built := read[api.Instance](p, instance)
	assert.Equal(t, "running", built.Status)
	assert.Equal(t, []string{"10.0.1.2"}, built.Addresses)
	assert.Equal(t, []string{volume.String()}, built.VolumeIDs)
	assert.Equal(t, new(keyPair.String()), built.KeyPairID)
	assert.Equal(t, []string{group.String()}, read[api.Interface](p, primary).SecurityGroupIDs)
	assert.Equal(t, []string{subnet.String()}, read[api.Router](p, router).SubnetIDs)
	assert.Equal(t, []api.SecurityGroupRule{read[api.SecurityGroupRule](p, rule)}, read[api.SecurityGroup](p, group).Rules)
	assert.Equal(t, "198.18.0.1", read[api.FloatingIP](p, floating).Address)
	assert.Equal(t, new(primary.String()), read[api.FloatingIP](p, floating).InterfaceID)
	assert.Equal(t, "10.0.1.3", read[api.LoadBalancer](p, balancer).IPAddress)
	assert.Equal(t, []api.Member{{Address: "10.0.1.2", Port: 8443}}, read[api.LoadBalancer](p, balancer).Members)

	// A snapshot keeps the size that the volume had then.
	backup := p.create(volumeSnapshots, `{"name": "nightly", "volume_id": %q}`, volume)
	p.done(p.act(volume, "extend", `{"size_gb": 20}`))
	restored := path(volumes + "/" + p.done(p.act(backup, "restore", `{"name": "restored"}`)).ResourceID)
	copied := read[api.Volume](p, restored)
	assert.Equal(t, 10, copied.SizeGB)
	assert.Equal(t, api.VolumeTypeSsd, copied.Type)
	assert.Equal(t, "available", copied.Status)
	disk := p.create(instanceSnapshots, `{"name": "disk", "instance_id": %q}`, instance)
	image := p.create(images, `{"name": "golden", "snapshot_id": %q}`, disk)
	p.done(p.act(instance, "rebuild", `{"image_id": %q}`, image))

	for target, blocker := range map[path]path{
		network: subnet, subnet: router, router: subnet, group: instance, primary: instance, volume: instance, image: instance,
	} {
		p.blocked(p.delete(target), "in_use", blocker)
	}
	p.blocked(p.act(router, "remove-subnet", `{"subnet_id": %q}`, subnet), "in_use", floating)
	p.blocked(p.patch(router, `{"external_gateway": null}`), "in_use", floating)

	p.done(p.delete(instance))
	p.Get(string(primary)).Is(http.StatusNotFound)
	assert.Nil(t, read[api.FloatingIP](p, floating).InterfaceID)
	assert.Nil(t, read[api.Volume](p, volume).InstanceID)
	p.blocked(p.delete(volume), "in_use", backup)
	p.done(p.act(router, "remove-subnet", `{"subnet_id": %q}`, subnet))
	p.blocked(p.delete(subnet), "in_use", balancer)

	p.delete(keyPair).Is(http.StatusNoContent)
	for _, next := range []path{balancer, floating, router, subnet, network, group, backup, volume, restored, disk, image} {
		p.done(p.delete(next))
		p.Get(string(next)).Is(http.StatusNotFound)
	}
	p.Get(string(rule)).Is(http.StatusNotFound)
	for _, collection := range []string{
		keyPairs, instances, instanceSnapshots, volumes, volumeSnapshots, networks, subnets, routers, interfaces, securityGroups, floatingIPs, loadBalancers,
	} {
		assert.Zero(t, p.count(collection), collection)
	}
	for _, left := range list[api.Image](p, images) {
		require.True(t, left.Public, left.Name)
	}
}
