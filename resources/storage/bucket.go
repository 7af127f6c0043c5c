package storage

import (
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

// Buckets are containers of objects.
var Buckets = &core.Machine[api.Bucket]{Kind: &core.Kind[api.Bucket]{Type: "bucket", Quota: "buckets", UniqueName: true}}

// CreateBucket makes a bucket, and takes its name at once.
func CreateBucket(tx *core.Tx, in *api.BucketCreate) (*api.Operation, error) {
	return Buckets.Create(tx, &api.Bucket{Resource: api.Resource{Name: in.Name}})
}
