package console

import (
	"cmp"
	"slices"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/report/timeline"
	"github.com/onceplane/onceplane/resources/browse"
	"github.com/onceplane/onceplane/resources/sandbox"
)

const requestsOfResource = 20

type resourceView struct {
	*frame
	browse.Detail
	// Wanted is the id, also of a resource that is gone.
	Wanted string
	// OnUpstream says that the requests that changed it went to an upstream.
	OnUpstream bool
	ETag       string
	Fields     []field
	Timeline   timeline.View
}

func drawResource(f *frame) error {
	id := f.Asked("id")
	if id == "" {
		return refusal.BadRequest.Errorf("The parameter id must name a resource.")
	}
	detail, err := browse.In(f.Sandbox).Detail(id)
	if err != nil {
		return err
	}
	v := resourceView{frame: f, Detail: detail, Wanted: id}
	entries := f.Sandbox.History()
	v.OnUpstream = slices.ContainsFunc(entries, func(e journal.Entry) bool {
		return e.Operation.Proxied && slices.Contains(e.Changed, id)
	})
	v.Timeline, err = f.buildTimeline(entries, nil, timeline.Options{
		Filter: timeline.Filter{Resource: id, ChangesOnly: true}, Limit: requestsOfResource,
	})
	if err != nil {
		return err
	}
	if detail.Inspected == nil && len(detail.Operations) == 0 && v.Timeline.Matched == 0 {
		return refusal.NotFound.Errorf(
			"This sandbox has no resource with the id %q, and no request in its journal changed one.", refusal.Excerpt(id))
	}
	if detail.Inspected != nil {
		f.Title = refusal.Excerpt(cmp.Or(detail.Name, id)) + " · " + words(detail.Noun)
		v.Fields = fieldsOf(detail.Document, detail.Bulk)
		if !slices.Contains(untagged, detail.Service) {
			v.ETag = string(sandbox.ETag(f.Sandbox.Sandbox, &detail.Resource))
		}
	}
	return render(f, "resource.html", v)
}

// untagged are the services behind the vendors' APIs, which give no ETag.
var untagged = []string{"communication", "metered", "orchestration"}

// A linkList is one direction of a resource's references.
type linkList struct {
	*frame
	ID, Heading string
	Links       []browse.Link
	Full        bool
}

// Links prepares a list for the template "links".
func (v resourceView) Links(id, heading string, links []browse.Link) linkList {
	return linkList{v.frame, id, heading, links, len(links) == browse.MaxLinks}
}

// Drawn is the id under which the topology has the resource, or empty.
func (v resourceView) Drawn() string {
	if v.Inspected == nil || v.Undrawn {
		return ""
	}
	i := slices.IndexFunc(v.RefersTo, func(l browse.Link) bool { return l.Type == "instance" })
	if v.Type == "interface" && i >= 0 {
		return v.RefersTo[i].ID
	}
	return v.Wanted
}
