package openapi

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// A Sample is a request that the spec allows, for a person to try.
type Sample struct {
	*Operation
	// URL is the path after the spec's base, with the query.
	URL    string
	Header http.Header
	Body   string
}

const (
	// longestSample is the size of body past which another operation is tried, and mostSamplesTried how many are.
	longestSample    = 400
	mostSamplesTried = 30
)

// Sample returns a request that needs no earlier one: a create that takes a key, if there is one. The key must be a UUID.
// It is nil if every operation needs something that the spec does not give.
func (s *Spec) Sample(key string) *Sample {
	candidates := xslices.Where(s.Operations, s.standsAlone)
	slices.SortStableFunc(candidates, func(a, b *Operation) int { return cmp.Compare(b.worthAsSample(), a.worthAsSample()) })
	var long *Sample
	for _, op := range xslices.AtMost(candidates, mostSamplesTried) {
		sample := op.sample(key)
		if sample != nil && len(sample.Body) <= longestSample {
			return sample
		}
		long = cmp.Or(long, sample)
	}
	return long
}

// standsAlone is true of a create, a read or an action that needs no parameter but its key, and can destroy nothing.
func (s *Spec) standsAlone(op *Operation) bool {
	isNeeded := func(p *Parameter) bool {
		return p.In == infer.InPath || p.Required && (op.Key == nil || p != op.Parameter(op.Key.In, op.Key.Name))
	}
	isHarmless := op.Role == Create || !op.Role.Writes() || op.Role == Action && naming.SoundsLikeCreate(op.Verb())
	return isHarmless && !op.Deprecated && !op.GivesToken && op.base == s.BasePath &&
		!strings.ContainsAny(op.Path, "{#?") && !slices.ContainsFunc(op.Parameters, isNeeded)
}

func (op *Operation) worthAsSample() int {
	switch {
	case op.Role == Create && op.Key != nil:
		return 3
	case op.Role == Create:
		return 2
	case op.Role.Writes():
		return 1
	}
	return 0
}

// sample returns nil if the operation's body is neither JSON nor a flat form, or if no value for it is found.
func (op *Operation) sample(key string) *Sample {
	sample := &Sample{Operation: op, URL: op.Path, Header: http.Header{}}
	var given schema.Members
	place := op.KeyPlace()
	switch place.In {
	case infer.InHeader:
		sample.Header[place.Name] = []string{key}
	case infer.InQuery:
		sample.URL += "?" + url.Values{place.Name: {key}}.Encode()
	case infer.InBody:
		given = schema.Members{place.Name: key}
	}
	if len(op.Bodies) == 0 || op.Method == http.MethodGet {
		return sample
	}
	body := op.usualBody()
	least := schema.Whole{Value: body.leastMembers(given)}
	value := schema.Filler{Side: schema.Request}.Fill(body.Schema, least, body.Example)
	if body.Schema.Check(value, schema.Request) != nil {
		return nil
	}
	sample.Header.Set("Content-Type", body.MediaType)
	if IsJSON(body.MediaType) {
		sample.Body = string(schema.Encode(value))
		return sample
	}
	if body.MediaType != formType {
		return nil
	}
	form := url.Values{}
	for name, member := range schema.AsObject(value) {
		if schema.Depth(member) > 0 {
			return nil
		}
		form.Set(name, schema.Text(member))
	}
	sample.Body = form.Encode()
	return sample
}

// leastMembers adds a name to the members, if the body takes one. So what is made can be told in a list.
func (b Body) leastMembers(members schema.Members) schema.Members {
	all := schema.Members{}
	maps.Copy(all, members)
	name := b.Schema.Member("name")
	if name != nil && name.Schema.Fits("first") {
		all[name.Name] = "first"
	}
	return all
}
