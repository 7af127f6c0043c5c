package compute

import (
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
)

// Images are what instances boot from: the catalogue's, and those that a project makes from its snapshots.
var Images = &core.Machine[api.Image]{Kind: &core.Kind[api.Image]{
	Type:  "image",
	Quota: "images",
	Tags:  func(i *api.Image) *api.Tags { return &i.Tags },
	Builtin: func(*db.Sandbox) (catalogue []api.Image) {
		for _, name := range []string{"debian-12", "ubuntu-24.04", "ubuntu-22.04", "rocky-9", "alpine-3.21"} {
			catalogue = append(catalogue,
				api.Image{Resource: api.Resource{ID: name, Name: name}, Public: true, Tags: api.Tags{}})
		}
		return catalogue
	},
}}

func imageRef(id string) core.Ref { return core.Ref{Field: "image_id", Type: Images.Type, ID: id} }

// CreateImage makes an image from a snapshot, which cannot be deleted meanwhile.
func CreateImage(tx *core.Tx, in *api.ImageCreate) (*api.Operation, error) {
	return Images.Create(tx, &api.Image{Resource: api.Resource{Name: in.Name}, SnapshotID: &in.SnapshotID},
		core.Ref{Field: "snapshot_id", Type: Snapshots.Type, ID: in.SnapshotID})
}
