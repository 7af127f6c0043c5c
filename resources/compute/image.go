package compute

import (
	"github.com/onceplane/onceplane/internal/api"
	"github.com/onceplane/onceplane/internal/db"
	"github.com/onceplane/onceplane/resources/core"
)

// Images are what instances boot from.
var Images = &core.Kind[api.Image]{
	Type: "image",
	Tags: func(i *api.Image) *api.Tags { return &i.Tags },
	Builtin: func(*db.Sandbox) (catalogue []api.Image) {
		for _, name := range []string{"debian-12", "ubuntu-24.04", "ubuntu-22.04", "rocky-9", "alpine-3.21"} {
			catalogue = append(catalogue, api.Image{Resource: api.Resource{ID: name, Name: name}, Public: true, Tags: api.Tags{}})
		}
		return catalogue
	},
}

func imageRef(id string) core.Ref { return core.Ref{Field: "image_id", Type: Images.Type, ID: id} }
