package mock

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// An answer is a success as it is put together. What it does not say comes from the spec's examples.
type answer struct {
	response *openapi.Response
	header   http.Header
	body     any
}

// put sets the value at a place in the body.
func (a *answer) put(at []string, value any) { a.body = with(a.body, at, value) }

// with returns a copy of the value with one more member, at any depth.
func with(into any, at []string, value any) any {
	if len(at) == 0 {
		return value
	}
	if whole, ok := into.(schema.Whole); ok {
		return schema.Whole{Value: with(whole.Value, at, value)}
	}
	members := schema.Members{}
	maps.Copy(members, schema.AsObject(into))
	members[at[0]] = with(members[at[0]], at[1:], value)
	return members
}

// linkMembers are those in which a record of work has its own URL.
var linkMembers = []string{"url", "href", "self", "selfLink"}

// view is an object as a response shows it: with nothing added that the next read would lack.
func (x *exchange) view(it *item) any {
	home := it.of.Home
	if !home.Tracks && home.TagMember == "" {
		return schema.Whole{Value: it.members}
	}
	members := maps.Clone(it.members)
	if home.TagMember != "" {
		members[home.TagMember] = string(x.tag(it))
	}
	for _, name := range linkMembers {
		if old, has := schema.Lookup(members, name); home.Tracks && (!has || schema.AsObject(old) == nil) {
			set(members, name, x.urlOf(it))
		}
	}
	return schema.Whole{Value: members}
}

func (x *exchange) urlOf(it *item) string { return x.base + it.ID + it.of.Home.Suffix }

// locate offers a header with the object's URL, if that can be read.
func (x *exchange) locate(header string, it *item) {
	if it.of.Home.First(openapi.Get) != nil || x.response.Header(header) != nil {
		x.header.Set(header, x.urlOf(it))
	}
}

// show answers about an object, which may be nil. A response that has no place for it gets the request's values.
func (x *exchange) show(it *item) {
	if it != nil && (x.response.HasObject || x.IfMatch != nil || x.response.Header("ETag") != nil) {
		x.header.Set("ETag", string(x.tag(it)))
	}
	switch r := x.response; {
	case it != nil && r.HasObject && r.Schema.At(r.Object...).IsScalar() && it.id() != nil:
		x.put(r.Object, it.id())
	case it != nil && r.HasObject:
		x.put(r.Object, x.view(it))
		for name, id := range idsIn(r.Schema.At(r.Object...), it) {
			if it.of.Home.Item.Member(name) == nil {
				x.put(append(slices.Clone(r.Object), name), id)
			}
		}
	case it != nil && r.HasList:
		x.put(r.List, []any{x.view(it)})
	case r.Schema.Is(schema.Object):
		x.put(nil, x.echo(it))
	}
}

// idsIn returns the members by which a response may name an object that it does not show, such as order_id.
func idsIn(s *schema.Schema, it *item) schema.Members {
	members := schema.Members{}
	if it == nil || it.id() == nil || s == it.of.Home.Item {
		return members
	}
	for _, name := range []string{it.of.Noun + "id", it.of.Noun + it.of.IDs[len(it.of.IDs)-1].Member} {
		if p := s.Member(name); p != nil {
			members[p.Name] = it.id()
		}
		if p := s.Member(name + "s"); p != nil {
			members[p.Name] = []any{it.id()}
		}
	}
	return members
}

// echo is what a response repeats of the request. It has an id of its own, unless it is a create's.
func (x *exchange) echo(it *item) schema.Members {
	s, given := x.response.Schema, schema.Members{}
	for p, value := range x.Values {
		if p.In == "path" {
			given[p.Name] = value
		}
	}
	if x.Role.Writes() {
		if id := s.At("id"); id.IsScalar() {
			given["id"] = id.UniqueLike(x.random, schema.AsObject(x.response.ExampleAt(nil))["id"])
		}
		maps.Copy(given, x.given())
	}
	if x.Role == openapi.Create && it.id() != nil {
		given["id"], given["ids"] = it.id(), []any{it.id()}
	}
	maps.Copy(given, idsIn(s, it))
	maps.DeleteFunc(given, func(name string, _ any) bool { return s.Member(name) == nil })
	return given
}

func (x *exchange) send(w http.ResponseWriter) {
	r := x.response
	for _, name := range []string{"Location", "Operation-Location"} {
		if r.Header(name) == nil && (name != "Location" || r.Status != http.StatusCreated && r.Status != http.StatusAccepted) {
			x.header.Del(name)
		}
	}
	for _, h := range r.Headers {
		switch {
		case x.header.Get(h.Name) != "" || strings.HasPrefix(h.Name, "Content-") || h.Name == "Transfer-Encoding":
		case h.Name == "Location" && r.Status >= http.StatusMultipleChoices: // an example would lead away from the mock
			x.header.Set(h.Name, x.base+"/")
		case h.Required:
			x.header.Set(h.Name, schema.Text(x.filler.Fill(h.Schema, nil, h.Example)))
		}
	}
	x.saySuccess()
	maps.Copy(w.Header(), x.header)
	if r.MediaType == "" || r.Status == http.StatusNoContent || r.Status == http.StatusResetContent {
		w.WriteHeader(r.Status)
		return
	}
	w.Header().Set("Content-Type", r.MediaType)
	w.Header().Set("Content-Security-Policy", "sandbox") // a spec may say that it is HTML
	w.WriteHeader(r.Status)
	_, _ = w.Write(encode(r, x.filler.Fill(r.Schema, x.body, r.Example))) // it is a buffer
}

// saySuccess sets the flag by which an envelope says that all went well. A stored object's own members stay as they are.
func (x *exchange) saySuccess() {
	if _, whole := x.body.(schema.Whole); whole {
		return
	}
	for _, p := range x.response.Schema.Members() {
		if isSuccessFlag(p) {
			x.put([]string{p.Name}, true)
		}
	}
}

func isSuccessFlag(p *schema.Property) bool {
	return (strings.EqualFold(p.Name, "success") || strings.EqualFold(p.Name, "ok")) && p.Schema.Is(schema.Boolean)
}

func encode(r *openapi.Response, value any) []byte {
	text, isText := value.(string)
	switch {
	case openapi.IsJSON(r.MediaType):
		return schema.Encode(value)
	case isText:
		return []byte(text)
	case r.MediaType == "text/event-stream":
		return fmt.Appendf(nil, "data: %s\n\n", schema.Encode(value))
	case strings.HasSuffix(r.MediaType, "xml"):
		return []byte("<response/>")
	case r.Schema == nil:
		return nil
	}
	return schema.Encode(value)
}
