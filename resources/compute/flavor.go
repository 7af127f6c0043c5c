package compute

import (
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
)

// Flavors are the sizes of instance.
var Flavors = &core.Kind[api.Flavor]{
	Type: "flavor",
	Builtin: func(*db.Sandbox) []api.Flavor {
		flavor := func(name string, vcpus, memoryMB, diskGB int) api.Flavor {
			return api.Flavor{Resource: api.Resource{ID: name, Name: name}, Vcpus: vcpus, MemoryMB: memoryMB, DiskGB: diskGB}
		}
		return []api.Flavor{
			flavor("small", 1, 2048, 20),
			flavor("medium", 2, 4096, 40),
			flavor("large", 4, 8192, 80),
			flavor("xlarge", 8, 16384, 160),
			flavor("2xlarge", 16, 32768, 320),
		}
	},
}

func flavorRef(id string) core.Ref { return core.Ref{Field: "flavor_id", Type: Flavors.Type, ID: id} }
