package console

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/report/timeline"
	"github.com/onceplane/onceplane/resources/browse"
	"github.com/onceplane/onceplane/resources/sandbox"
)

const (
	requestsOfResource = 20
	longestValue       = 4000
)

func resourceScreen() screen {
	return screen{path: "resource", tab: "state", title: "Resource", stale: stateStale, draw: drawResource}
}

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

// A field is a member of a resource's document. Its value is text, or else indented JSON.
type field struct {
	Name, Value string
	Block       bool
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
	v.Timeline = timeline.Build(entries, nil, timeline.Options{
		Filter:      timeline.Filter{Resource: id, ChangesOnly: true},
		NewestFirst: true, Limit: requestsOfResource, Open: strings.Fields(f.r.Header.Get(openHeader)),
		Address: func(seq int64) string { return f.At("timeline", "request", strconv.FormatInt(seq, 10)) },
	})
	if detail.Inspected == nil && len(detail.Operations) == 0 && v.Timeline.Matched == 0 {
		return refusal.NotFound.Errorf("This sandbox has no resource with the id %q, and no request in its journal changed one.", refusal.Excerpt(id))
	}
	if detail.Inspected != nil {
		f.Title, v.Fields = refusal.Excerpt(cmp.Or(detail.Name, id))+" · "+words(detail.Noun), fieldsOf(detail.Document, detail.Bulk)
		if !slices.Contains(untagged, detail.Service) {
			v.ETag = string(sandbox.ETag(f.Sandbox.Sandbox, &detail.Resource))
		}
	}
	if err := f.markEndings(entries, v.Timeline.Requests); err != nil {
		return err
	}
	return render(f, "resource.html", v)
}

// untagged are the services behind the vendors' APIs, which give no ETag.
var untagged = []string{"communication", "metered", "orchestration"}

// fieldsOf lists a document's members before the one named end, masked and cut short.
func fieldsOf(document []byte, end string) (fields []field) {
	in := jsontext.NewDecoder(bytes.NewReader(document))
	if token, err := in.ReadToken(); err != nil || token.Kind() != '{' {
		return nil
	}
	for in.PeekKind() == '"' {
		token, _ := in.ReadToken() // its error comes again with the value
		name := token.String()
		value, err := in.ReadValue()
		if err != nil || name == end && end != "" {
			break
		}
		fields = append(fields, fieldOf(name, value.Clone()))
	}
	return fields
}

func fieldOf(name string, value jsontext.Value) field {
	_ = value.Indent(jsontext.WithIndent("  ")) // it is valid
	text := string(value)
	label := strconv.Quote(name) + ":"
	text = strings.TrimPrefix(secret.Hide(label+text), secret.Hide(label)) // the name says whether it is a secret
	if short := fmt.Sprintf("%.*s", longestValue, text); short != text {
		text = short + "…"
	}
	if plain, err := jsontext.AppendUnquote(nil, text); err == nil && len(plain) > 0 {
		text = string(plain)
	}
	return field{Name: name, Value: text, Block: strings.Contains(text, "\n")}
}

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
	if i := slices.IndexFunc(v.RefersTo, func(l browse.Link) bool { return l.Type == "instance" }); v.Type == "interface" && i >= 0 {
		return v.RefersTo[i].ID
	}
	return v.Wanted
}
