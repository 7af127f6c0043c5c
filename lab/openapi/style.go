package openapi

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/lab/openapi/source"
)

// This file reads a parameter's value from the text that its style makes of it. The libraries for this work on
// decoded text, where a comma in an item is one between items.

// The places of a parameter, beside those of package infer.
const (
	inCookie      = "cookie"
	inQueryString = "querystring"
	inForm        = "formData"
)

// A style is how a value is written as text.
type style struct {
	kind     string // as the spec calls it
	explodes bool
	isJSON   bool
}

// readStyle takes a parameter, or the encoding of a form's field. It may be nil.
func readStyle(n *source.Node, in string) style {
	kind := "form"
	if in == infer.InPath || in == infer.InHeader {
		kind = "simple"
	}
	kind = cmp.Or(n.Get("collectionFormat").Text(), n.Get("style").Text(), kind)
	if n.Get("explode") != nil {
		return style{kind: kind, explodes: n.Get("explode").True()}
	}
	return style{kind: kind, explodes: kind == "form" || kind == "cookie"}
}

// fieldStyle is that of a form's field. With no style of its own, an object is JSON or has its members in brackets.
func fieldStyle(encoding *source.Node, s *schema.Schema) style {
	if cmp.Or(encoding.Get("style"), encoding.Get("explode"), encoding.Get("allowReserved")) != nil {
		return readStyle(encoding, inForm)
	}
	return style{explodes: true, isJSON: s.IsScalar() && IsJSON(mediaTypeOf(encoding.Get("contentType").Text()))}
}

var separators = map[string]string{"ssv": " ", "tsv": "\t", "pipes": "|", "spaceDelimited": " ", "pipeDelimited": "|"}

// separator is between the items of a list that is one text.
func (s style) separator() string {
	if s.kind == "label" && s.explodes {
		return "."
	}
	return cmp.Or(separators[s.kind], ",")
}

// isCompound is true of a list and of an object.
func (p *Parameter) isCompound() bool {
	return (p.Schema.Is(schema.Array) || p.Schema.Is(schema.Object)) && (p.In != infer.InPath || !p.Schema.IsScalar())
}

// A text is a value as it was sent, and how to decode it.
type text struct {
	raw    string
	decode func(string) string
}

func queryText(raw string) text { return text{raw, orAsItIs(url.QueryUnescape)} }
func pathText(raw string) text  { return text{raw, orAsItIs(url.PathUnescape)} }
func plainText(raw string) text { return text{raw, strings.Clone} }

func orAsItIs(unescape func(string) (string, error)) func(string) string {
	return func(raw string) string {
		if plain, err := unescape(raw); err == nil {
			return plain
		}
		return raw
	}
}

func (t text) String() string { return t.decode(t.raw) }

// split decodes last, so that an escaped separator stays in its item. If all are escaped, they are still separators,
// since most clients join a list before they escape it.
func (t text) split(separator string) (parts []text) {
	if !strings.Contains(t.raw, separator) {
		t = plainText(t.String())
	}
	for raw := range strings.SplitSeq(t.raw, separator) {
		parts = append(parts, text{raw, t.decode})
	}
	return parts
}

// fromTexts takes what was sent under the parameter's name, which may have been repeated. Clients do not keep to the
// style, so the value is the first reading that has the schema's shape, or else the first.
func (p *Parameter) fromTexts(texts []text) any {
	first := texts[0].String()
	if len(texts) == 1 && first == "" {
		return ""
	}
	looksLikeJSON := p.isCompound() && strings.ContainsAny(first[:min(1, len(first))], "[{")
	if len(texts) == 1 && p.isJSON {
		if value, err := schema.Decode([]byte(first)); err == nil && (p.isCompound() || p.Schema.Holds(value)) {
			return value
		}
	}
	var whole any = first
	if len(texts) > 1 {
		whole = asList(texts)
	}
	readings := []any{whole}
	switch {
	case !p.isCompound() || p.isJSON:
	case p.isJoined(texts) && !looksLikeJSON:
		readings = append(p.splitReadings(texts), whole)
	default:
		readings = append(readings, p.splitReadings(texts)...)
	}
	for i, reading := range readings {
		readings[i] = p.Schema.FromText(reading)
		if len(readings) == 1 || p.Schema.Holds(readings[i]) {
			return readings[i]
		}
	}
	return readings[0]
}

// isJoined reports whether a text is likelier to be several items than one.
func (p *Parameter) isJoined(texts []text) bool {
	switch {
	case p.Schema.IsScalar() && !strings.Contains(texts[0].String(), p.separator()):
		return false
	case !p.explodes || p.kind == "simple" || p.kind == "label":
		return true
	}
	return p.In == infer.InQuery && len(texts) == 1 && strings.Contains(texts[0].raw, p.separator())
}

// splitReadings takes the texts for a list's items, and for an object's members.
func (p *Parameter) splitReadings(texts []text) (readings []any) {
	separators := []string{p.separator()}
	if p.kind == "label" && !p.explodes { // as OpenAPI had it before 3.0.4
		separators = append(separators, ".")
	}
	for _, separator := range separators {
		var parts []text
		for _, t := range texts {
			parts = append(parts, t.split(separator)...)
		}
		if p.Schema.Is(schema.Array) {
			readings = append(readings, asList(parts))
		}
		members := asMembers(parts, p.explodes)
		if p.Schema.Is(schema.Object) && p.kind != "" && members != nil {
			readings = append(readings, members)
		}
	}
	return readings
}

func asList(texts []text) []any { return xslices.Map(texts, func(t text) any { return t.String() }) }

// asMembers reads name=value from each part if they are exploded, and else names and values by turns. It returns nil
// if they are not so.
func asMembers(parts []text, areExploded bool) schema.Members {
	if areExploded {
		var flat []text
		for _, part := range parts {
			name, value, found := strings.Cut(part.raw, "=")
			if !found {
				return nil
			}
			flat = append(flat, text{name, part.decode}, text{value, part.decode})
		}
		parts = flat
	}
	if len(parts)%2 != 0 {
		return nil
	}
	members := schema.Members{}
	for i := 0; i < len(parts); i += 2 {
		members[parts[i].String()] = parts[i+1].String()
	}
	return members
}
