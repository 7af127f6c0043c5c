// Package network is networks, their addresses, and what routes, filters and balances traffic. It may
// import core, and knows an instance only as a reference.
package network

import "github.com/onceplane/onceplane/resources/core"

// Definitions lists the service's resources, for [core.New].
func Definitions() []core.Definition {
	return []core.Definition{Networks, Subnets, Routers, Interfaces, SecurityGroups, Rules, FloatingIPs, LoadBalancers}
}

// The types that references name. Taking them from the kinds would be an initialization cycle.
const (
	subnetType        = "subnet"
	routerType        = "router"
	interfaceType     = "interface"
	securityGroupType = "security_group"
)
