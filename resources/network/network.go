package network

import (
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

// Networks are groups of subnets.
var Networks = &core.Machine[api.Network]{Kind: &core.Kind[api.Network]{Type: "network", Quota: "networks"}}

func networkRef(id string) core.Ref {
	return core.Ref{Field: "network_id", Type: Networks.Type, ID: id}
}

// CreateNetwork makes a network with no subnets.
func CreateNetwork(tx *core.Tx, in *api.NetworkCreate) (*api.Operation, error) {
	return Networks.Create(tx, &api.Network{Resource: api.Resource{Name: in.Name}})
}
