package sandbox

import (
	"strconv"
	"strings"

	"github.com/onceplane/onceplane/etag"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/db"
)

// ETag is a resource's entity tag. It counts the sandbox in, since a built-in resource has the same id in each,
// and after a reset. A mock's object has a path for its id, which a client may use again, so there it counts in
// when the object was made.
func ETag(sandbox *db.Sandbox, r *api.Resource) etag.Tag {
	identity := sandbox.Secret + " " + strconv.FormatInt(sandbox.Epoch, 10) + " " + r.ID
	if strings.HasPrefix(r.ID, "/") {
		identity += " " + strconv.FormatInt(r.CreatedAt.UnixMilli(), 10)
	}
	return etag.New(identity, r.Version)
}
