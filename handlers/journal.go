package handlers

import (
	"net/http"
	"path"
	"strings"

	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/handlers/spec"
	"github.com/onceplane/onceplane/lab/journal"
)

// describe tells the lab what kind of write a route is.
func (op *operation) describe(route *spec.Route) {
	op.Creates = op.Class == journal.ClassRequired || route.Responses.Status(http.StatusCreated) != nil
	op.Deletes = route.Method == http.MethodDelete
	op.Async = route.Responses.Status(http.StatusAccepted) != nil
	op.Editable = op.conditional
	if op.Async {
		op.ConfirmingReads = []string{"listOperations"}
	}
}

// locate tells the journal which resource and which list a request is about, so that the verdict can see a
// client reading back what it wrote. The resource is the path up to its last id.
func (op *operation) locate(c *pipeline.Call, match *spec.Match) {
	where := strings.TrimSuffix(c.Request.URL.Path, "/")
	name, _ := match.LastParam()
	if name == "project_id" {
		c.Entry.Collection, _, _ = strings.Cut(where, "/actions/")
		return
	}
	afterID := match.Pattern[strings.LastIndexByte(match.Pattern, '}')+1:]
	target := strings.TrimSuffix(where, afterID)
	switch {
	case !op.Creates:
		c.Entry.Target = target
		c.Entry.Collection = path.Dir(target)
	case strings.HasPrefix(afterID, "/actions/"):
		// A clone or a restore makes a volume, and reading its source shows nothing of that.
		c.Entry.Collection = path.Join(path.Dir(target), "../volumes")
	default:
		c.Entry.Target = target // what is made is listed under it
	}
}
