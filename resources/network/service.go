// Package network is networks, their addresses, and what routes, filters and balances traffic. It may
// import core, and knows an instance only as a reference.
package network

import (
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

// Definitions lists the service's resources, for [core.New].
func Definitions() []core.Definition {
	return []core.Definition{
		Networks,
		core.StateRules[api.Subnet]{Verify: verifySubnet, Restore: restoreSubnet}.For(Subnets),
		core.StateRules[api.Router]{Restore: restoreRouter}.For(Routers),
		core.StateRules[api.Interface]{Verify: verifyInterface, Restore: restoreInterface}.For(Interfaces),
		SecurityGroups,
		core.StateRules[api.SecurityGroupRule]{Verify: verifyRule}.For(Rules),
		core.StateRules[api.FloatingIP]{Restore: restoreFloatingIP}.For(FloatingIPs),
		core.StateRules[api.LoadBalancer]{Restore: restoreLoadBalancer}.For(LoadBalancers),
	}
}

// The types that references name. Taking them from the kinds would be an initialization cycle.
const (
	subnetType        = "subnet"
	routerType        = "router"
	interfaceType     = "interface"
	securityGroupType = "security_group"
)
