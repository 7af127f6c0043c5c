package browse

import (
	"cmp"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db/store"
)

// MaxDrawn is how many resources of each type a [Topology] has: the oldest.
const MaxDrawn = 500

// maxObjectsDrawn is the same for all the objects of the mock.
const maxObjectsDrawn = 2000

var topologyTypes = []string{
	"network", "subnet", "router", "instance", "interface", "load_balancer", "volume", "floating_ip",
}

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
func (b Browser) Topology() (Topology, error) {
	return read(b, func(r reader) (Topology, error) {
		var t Topology
		err := cmp.Or(
			oldest(r.tx, &t, "network", &t.Networks),
			oldest(r.tx, &t, "subnet", &t.Subnets),
			oldest(r.tx, &t, "router", &t.Routers),
			oldest(r.tx, &t, "instance", &t.Instances),
			oldest(r.tx, &t, "interface", &t.Interfaces),
			oldest(r.tx, &t, "load_balancer", &t.LoadBalancers),
			oldest(r.tx, &t, "volume", &t.Volumes),
			oldest(r.tx, &t, "floating_ip", &t.FloatingIPs),
			r.addObjects(&t),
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

// An Object is one of the mock's in a [Topology].
type Object struct {
	Brief
	// To are the ids of the objects that it refers to. The one that it was made under comes first.
	To []string
}

func (r reader) addObjects(t *Topology) error {
	all, more, err := r.readObjects(storedObjects(), maxObjectsDrawn)
	t.MoreObjects = more
	all = slices.DeleteFunc(all, r.isActionOrJob)
	byID := map[string]object{}
	byOwnID := map[string][]object{}
	for _, o := range all {
		byID[o.ID] = o
		byOwnID[OwnID(o.ID)] = append(byOwnID[OwnID(o.ID)], o)
	}
	for _, o := range all {
		drawn := Object{Brief: o.brief}
		candidates := []object{byID[o.Under], byID[o.Owner]}
		for _, text := range slices.Sorted(maps.Keys(o.values)) {
			candidates = append(candidates, byOwnID[text][:min(len(byOwnID[text]), MaxLinks)]...)
		}
		for _, target := range candidates {
			if target.Object == nil || len(drawn.To) == MaxLinks || slices.Contains(drawn.To, target.brief.ID) {
				continue
			}
			if _, ok := o.refersTo(target); ok {
				drawn.To = append(drawn.To, target.brief.ID)
			}
		}
		t.Objects = append(t.Objects, drawn)
	}
	return err
}
