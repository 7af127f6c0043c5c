package openapi

import (
	"strings"

	"github.com/munnerz/goautoneg"

	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/lab/openapi/source"
)

// BodyFor picks among the response's media types by an Accept header (RFC 9110, section 12.5.1). The usual one wins a
// tie. It also stands in for one that the mock cannot make, such as XML with no example.
func (r *Response) BodyFor(accept string) Body {
	best := r.Body
	if r.bodies == nil || accept == "" {
		return best
	}
	ranges := goautoneg.ParseAccept(strings.ToLower(accept))
	bestWeight, bestExactness := preference(ranges, best.MediaType)
	for _, b := range r.bodies {
		weight, exactness := preference(ranges, b.MediaType)
		isPreferred := weight > bestWeight || weight > 0 && weight == bestWeight && exactness > bestExactness
		if isPreferred && r.canMake(b) {
			best = b
			bestWeight = weight
			bestExactness = exactness
		}
	}
	return best
}

// preference is the weight of the most exact range that has the media type, and how exact that is.
func preference(ranges []goautoneg.Accept, mediaType string) (weight float64, exactness int) {
	for _, accepted := range ranges {
		name := accepted.Type + "/" + accepted.SubType
		exact := 3 - strings.Count(name, "*")
		if exact > exactness && (name == mediaType || isInRange(mediaType, name)) {
			weight = accepted.Q
			exactness = exact
		}
	}
	return weight, exactness
}

// canMake is true of JSON that has the usual shape, and of any other type that is text or bytes.
func (r *Response) canMake(b Body) bool {
	if IsJSON(b.MediaType) {
		return b.Schema == r.Schema || isSameKind(b.Schema, r.Schema)
	}
	_, hasText := schema.Or(b.Example, b.Schema.Example()).(string)
	return hasText || b.Schema == nil || b.Schema.Is(schema.String)
}

// readAlternatives reads a response's bodies, if it has several.
func (s *Spec) readAlternatives(r *Response, n *source.Node) (bodies []Body) {
	if len(r.mediaTypes) < 2 {
		return nil
	}
	contents := n.Get("content").Members()
	for i, mediaType := range r.mediaTypes {
		switch {
		case strings.Contains(mediaType, "*"):
		case len(contents) > 0:
			bodies = append(bodies, s.readContent(contents[i]))
		default:
			example := n.Get("examples", mediaType).Value()
			bodies = append(bodies, Body{MediaType: mediaType, Schema: r.Schema, Example: example})
		}
	}
	return bodies
}
