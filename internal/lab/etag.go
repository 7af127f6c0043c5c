package lab

import (
	"strconv"

	"github.com/onceplane/onceplane/etag"
	"github.com/onceplane/onceplane/internal/api"
	"github.com/onceplane/onceplane/internal/db"
)

// ETag is a resource's entity tag. It counts the sandbox in, since a built-in resource has the same id in each,
// and after a reset.
func ETag(sandbox *db.Sandbox, r *api.Resource) etag.Tag {
	return etag.New(sandbox.Secret+" "+strconv.FormatInt(sandbox.Epoch, 10)+" "+r.ID, r.Version)
}
