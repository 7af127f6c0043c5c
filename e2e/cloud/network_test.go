package cloud_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/resources/api"
)

func TestAddressesAreTheLowestFreeOnesAndRunOut(t *testing.T) {
	t.Parallel()
	p, random := newProject(t), rand.New(rand.NewPCG(1, 2))
	subnet := p.subnet("10.9.8.16/28")
	holders := make([]path, 13) // .18 to .30
	address := func(i int) string { return fmt.Sprint("10.9.8.", 18+i) }

	full := 0
	for range 300 {
		i, lowest := random.IntN(len(holders)), slices.Index(holders, "")
		switch choice := random.IntN(5); {
		case choice < 2 && holders[i] != "":
			p.done(p.delete(holders[i]))
			holders[i] = ""
		case choice == 2 && holders[i] != "":
			p.blocked(p.post(interfaces, `{"name": "eth", "subnet_id": %q, "ip_address": %q}`, subnet, address(i)), "already_exists", holders[i])
		case choice <= 2:
			holders[i] = p.create(interfaces, `{"name": "eth", "subnet_id": %q, "ip_address": %q}`, subnet, address(i))
		case lowest < 0:
			full++
			p.blocked(p.post(interfaces, `{"name": "eth", "subnet_id": %q}`, subnet), "quota_exceeded", subnet)
		default:
			holders[lowest] = p.create([]string{interfaces, loadBalancers}[choice-3], `{"name": "any", "subnet_id": %q}`, subnet)
			require.Equal(t, address(lowest), read[api.Interface](p, holders[lowest]).IPAddress)
		}
	}
	assert.Positive(t, full)
}

func TestAnInstanceThatGetsNoAddressIsNotMade(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	subnet := p.subnet("10.0.0.0/30")
	first := p.instance(`, "subnet_id": %q`, subnet)

	p.post(instances, `{"name": "second", "flavor_id": "small", "image_id": "debian-12", "subnet_id": %q}`, subnet).
		Problem(http.StatusConflict, "quota_exceeded")
	assert.Equal(t, 1, p.count(instances))

	p.done(p.delete(first))
	assert.Equal(t, []string{"10.0.0.2"}, read[api.Instance](p, p.instance(`, "subnet_id": %q`, subnet)).Addresses)
}

func TestNetworkInputIsRefusedByField(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	subnet, group := p.subnet("10.0.1.0/24"), p.create(securityGroups, `{"name": "web"}`)
	network := read[api.Subnet](p, subnet).NetworkID

	for _, cidr := range []string{"10.0.2.5/24", "10.0.2.0", "10.0.2.0/31", "0.0.0.0/0", "fd00::/16", "::ffff:10.0.2.0/120"} {
		assert.Equal(t, []string{"cidr"}, wrongFields(p.post(subnets, `{"name": "s", "network_id": %q, "cidr": %q}`, network, cidr)), cidr)
	}
	for _, address := range []string{"10.0.1.0", "10.0.1.1", "10.0.1.255", "10.0.2.9", "::ffff:10.0.1.9", "10.0.1.09"} {
		assert.Equal(t, []string{"ip_address"}, wrongFields(p.post(interfaces, `{"name": "i", "subnet_id": %q, "ip_address": %q}`, subnet, address)), address)
	}
	for _, bad := range []struct {
		to, body string
		fields   []string
	}{
		{subnets, `{"name": "s", "network_id": "none", "cidr": "wide"}`, []string{"cidr", "network_id"}},
		{interfaces, `{"name": "i", "subnet_id": "none", "security_group_ids": ["none"]}`, []string{"subnet_id", "security_group_ids"}},
		{instances, `{"name": "i", "flavor_id": "x", "image_id": "x", "subnet_id": "x", "key_pair_id": "x"}`, []string{"flavor_id", "image_id", "subnet_id", "key_pair_id"}},
		{loadBalancers, `{"name": "b", "subnet_id": "none", "listeners": [{"protocol": "tcp", "port": 53}, {"protocol": "udp", "port": 53}, {"protocol": "http", "port": 53}]}`, []string{"subnet_id", "listeners.2.port"}},
		{group.sub("rules"), `{"direction": "ingress", "protocol": "icmp", "port_min": 1, "remote_cidr": "all"}`, []string{"protocol", "remote_cidr"}},
		{group.sub("rules"), `{"direction": "ingress", "protocol": "tcp", "port_min": 9, "port_max": 8}`, []string{"port_max"}},
	} {
		assert.ElementsMatch(t, bad.fields, wrongFields(p.post(bad.to, "%s", bad.body)), bad.body)
	}
	assert.Contains(t, string(p.patch(subnet, `{"cidr": "10.0.0.0/16"}`).Body), "is immutable")
	assert.Contains(t, string(p.patch(group, `{"rules": []}`).Body), "use createSecurityGroupRule")
}

func TestSubnetsOverlapNeitherInANetworkNorOnARouter(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	subnet, twin := p.subnet("10.0.1.0/24"), p.subnet("10.0.1.0/24")
	router, other := p.create(routers, `{"name": "edge"}`), p.create(routers, `{"name": "other"}`)
	p.done(p.act(router, "add-subnet", `{"subnet_id": %q}`, subnet))

	for _, cidr := range []string{"10.0.0.0/16", "10.0.1.0/24", "10.0.1.128/25"} {
		p.blocked(p.post(subnets, `{"name": "s", "network_id": %q, "cidr": %q}`, read[api.Subnet](p, subnet).NetworkID, cidr), "already_exists", subnet)
	}
	p.blocked(p.act(router, "add-subnet", `{"subnet_id": %q}`, twin), "already_exists", subnet)
	p.blocked(p.act(other, "add-subnet", `{"subnet_id": %q}`, subnet), "in_use", router)
	p.act(other, "remove-subnet", `{"subnet_id": %q}`, subnet).Problem(http.StatusConflict, "invalid_state")
}

func TestAFloatingIPNeedsAGatewayAndAFreeInterface(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	subnet, router := p.subnet("10.0.1.0/24"), p.create(routers, `{"name": "edge"}`)
	target := p.create(interfaces, `{"name": "eth", "subnet_id": %q}`, subnet)
	first, second := p.create(floatingIPs, `{}`), p.create(floatingIPs, `{"name": "spare"}`)
	associate := func(floating path) *rig.Answer { return p.act(floating, "associate", `{"interface_id": %q}`, target) }

	associate(first).Problem(http.StatusConflict, "invalid_state")
	p.done(p.act(router, "add-subnet", `{"subnet_id": %q}`, subnet))
	associate(first).Problem(http.StatusConflict, "invalid_state")
	p.patch(router, `{"external_gateway": true}`).Is(http.StatusOK)
	p.done(associate(first))
	p.blocked(associate(second), "in_use", first)
	p.done(p.delete(first))
	p.done(associate(second))

	assert.Equal(t, "198.18.0.2", rig.As[api.FloatingIP](p.patch(second, `{"name": null}`)).Name)
	assert.Equal(t, "198.18.0.1", read[api.FloatingIP](p, p.create(floatingIPs, ``)).Address)
}

func TestAnInstanceKeepsOnlyItsPrimaryInterfaceToItself(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	subnet, group := p.subnet("10.0.1.0/24"), p.create(securityGroups, `{"name": "web"}`)
	instance := p.instance(`, "subnet_id": %q`, subnet)
	primary, extra := p.primaryOf(instance), p.create(interfaces, `{"name": "eth1", "subnet_id": %q}`, subnet)
	p.done(p.act(extra, "attach", `{"instance_id": %q}`, instance))

	patched := rig.As[api.Instance](p.patch(instance, `{"security_group_ids": [%q]}`, group))
	assert.Equal(t, []string{"10.0.1.2", "10.0.1.3"}, patched.Addresses)
	assert.Equal(t, patched, read[api.Instance](p, instance))
	assert.Equal(t, []string{group.String()}, read[api.Interface](p, primary).SecurityGroupIDs)
	assert.Empty(t, read[api.Interface](p, extra).SecurityGroupIDs)
	p.act(primary, "detach", ``).Problem(http.StatusConflict, "invalid_state")
	p.blocked(p.delete(extra), "in_use", instance)

	p.patch(instance, `{"security_group_ids": null}`).Is(http.StatusOK)
	p.done(p.delete(group))
	p.done(p.delete(instance))
	assert.Equal(t, 1, p.count(interfaces))
	assert.Nil(t, read[api.Interface](p, extra).InstanceID)
}

func TestAnActionReservesAtOnceAndFreesWhenItFails(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	for _, id := range []string{"addRouterSubnet", "attachInterface", "associateFloatingIp"} {
		t.Run(id, func(t *testing.T) {
			p, sandbox := newSandbox(t, server, "")
			c := p.prepare(findOperation(func(op operation) bool { return op.OperationID == id }))
			sandbox.Arm(id, "fail_operation", `"code": "no_capacity"`)

			failed := rig.Read[api.Operation](p.Client, p.send(c).Operation().URL)

			assert.Equal(t, "no_capacity", failed.Error.Code)
			p.done(p.send(c))
			p.send(c).Is(http.StatusConflict)
		})
	}
}

func TestASubnetThatIsLeavingItsRouterTakesNoFloatingIP(t *testing.T) {
	t.Parallel()
	p, sandbox := newSandbox(t, rig.Shared(t), slow)
	network, floating := p.create(networks, `{"name": "net"}`), p.create(floatingIPs, ``)
	router, rival := p.create(routers, `{"name": "edge", "external_gateway": true}`), p.create(routers, `{"name": "rival"}`)
	assert.True(t, p.post(subnets, `{"name": "web", "network_id": %q, "cidr": "10.0.1.0/24"}`, network).Problem(http.StatusConflict, "resource_busy").Retryable)
	sandbox.Advance(time.Second)
	subnet := p.create(subnets, `{"name": "web", "network_id": %q, "cidr": "10.0.1.0/24"}`, network)
	sandbox.Advance(time.Second)
	target := p.create(interfaces, `{"name": "eth", "subnet_id": %q}`, subnet)
	p.act(router, "add-subnet", `{"subnet_id": %q}`, subnet).Operation()
	p.blocked(p.act(rival, "add-subnet", `{"subnet_id": %q}`, subnet), "in_use", router)
	sandbox.Advance(time.Second)

	p.act(router, "remove-subnet", `{"subnet_id": %q}`, subnet).Operation()

	p.act(floating, "associate", `{"interface_id": %q}`, target).Problem(http.StatusConflict, "resource_busy")
}

func TestRulesBelongToTheirGroup(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	group, other := p.create(securityGroups, `{"name": "web"}`), p.create(securityGroups, `{"name": "other"}`)
	rule := p.create(group.sub("rules"), `{"direction": "ingress", "protocol": "tcp", "port_min": 22}`)
	stray := path(other.sub("rules/" + rule.String()))

	p.blocked(p.post(group.sub("rules"), `{"direction": "ingress", "protocol": "tcp", "port_min": 22, "port_max": 22, "remote_cidr": "0.0.0.0/0"}`), "already_exists", rule)
	p.Get(string(stray)).Is(http.StatusNotFound)
	p.Do(http.MethodDelete, string(stray), "", rig.IfMatch(`"stale"`)).Is(http.StatusNotFound)
	p.Get(securityGroups + "/none/rules").Is(http.StatusNotFound)
	assert.Zero(t, p.count(other.sub("rules")))

	p.delete(rule).Is(http.StatusNoContent)
	assert.Empty(t, read[api.SecurityGroup](p, group).Rules)
}
