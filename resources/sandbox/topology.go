package sandbox

import (
	"cmp"

	"github.com/go-json-experiment/json"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db/store"
)

// MaxDrawn is how many resources of each type a [Topology] has: the oldest.
const MaxDrawn = 500

// MaxObjectsDrawn is the same for all the objects of the mock.
const MaxObjectsDrawn = 2000

var topologyTypes = []string{"network", "subnet", "router", "instance", "interface", "load_balancer", "volume", "floating_ip"}

// A Topology is the resources that are attached to each other, at one moment and oldest first.
type Topology struct {
	Networks      []api.Network
	Subnets       []api.Subnet
	Routers       []api.Router
	Instances     []api.Instance
	Interfaces    []api.Interface
	LoadBalancers []api.LoadBalancer
	Volumes       []api.Volume
	FloatingIPs   []api.FloatingIP
	// Cut names the types of which there are more than [MaxDrawn].
	Cut []string

	// Objects are the mock's. MoreObjects says that they are not all.
	Objects     []Object
	MoreObjects bool
}

// Topology reads what the console draws.
func (s *Sandbox) Topology() (Topology, error) {
	return readValue(s, func(tx *core.Tx) (Topology, error) {
		var t Topology
		err := cmp.Or(
			oldest(tx, &t, "network", &t.Networks), oldest(tx, &t, "subnet", &t.Subnets), oldest(tx, &t, "router", &t.Routers),
			oldest(tx, &t, "instance", &t.Instances), oldest(tx, &t, "interface", &t.Interfaces),
			oldest(tx, &t, "load_balancer", &t.LoadBalancers), oldest(tx, &t, "volume", &t.Volumes), oldest(tx, &t, "floating_ip", &t.FloatingIPs),
			s.manager.addObjects(tx, &t),
		)
		return t, err
	})
}

func oldest[T any](tx *core.Tx, t *Topology, resourceType string, into *[]T) error {
	documents, err := tx.Store.ResourceDocuments(store.ListOf(resourceType, "").In(store.Window{Limit: MaxDrawn + 1}))
	if len(documents) > MaxDrawn {
		documents = documents[:MaxDrawn]
		t.Cut = append(t.Cut, resourceType)
	}
	*into = make([]T, len(documents))
	for i, document := range documents {
		err = cmp.Or(err, json.Unmarshal(document.JSON, &(*into)[i]))
	}
	return err
}
