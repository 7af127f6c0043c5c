package schema

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/openapi/source"
)

// readKeywords narrows the schema by one part's keywords, of any version of OpenAPI. Those that hold other schemas
// are for [Reader.readChildren] and [Reader.readVariants].
func (r *Reader) readKeywords(s *Schema, n *source.Node) {
	for _, m := range n.OwnMembers() {
		switch m.Name {
		case "type":
			s.readType(m)
		case "format":
			s.Format = cmp.Or(s.Format, m.Text())
		case "enum":
			s.readEnum(m.Items())
		case "const":
			s.readEnum([]*source.Node{m})
		case "nullable", "x-nullable":
			s.Nullable = s.Nullable || m.True()
		case "readOnly":
			s.ReadOnly = s.ReadOnly || m.True()
		case "writeOnly":
			s.WriteOnly = s.WriteOnly || m.True()
		case "deprecated":
			s.Deprecated = s.Deprecated || m.True()
		case "description":
			s.idOrName = s.idOrName || saysIDOrName(m.Text())
		case "default":
			if s.Default == nil {
				s.Default = m.Value()
			}
		case "example", "x-example", "examples":
			s.readExamples(m)
		case "pattern":
			s.pattern = cmp.Or(s.pattern, r.compile(m.Text()))
		case "x-kubernetes-int-or-string":
			if m.True() {
				s.Format = intOrString
			}
		case "additionalProperties":
			s.describesAllMembers = true
			s.closed = s.closed || m.Text() == "false"
			s.open = !s.closed
		default:
			s.readBound(n, m)
		}
	}
}

var idOrName = regexp.MustCompile(`(?i)\b(id or (the |its )?(name|slug)|(name|slug) or (the |its )?id)\b`)

func saysIDOrName(description string) bool {
	return strings.Contains(description, " or ") && idOrName.MatchString(description) // the first is much the quicker
}

func (s *Schema) readType(m *source.Node) {
	var types []string
	for _, n := range append([]*source.Node{m}, m.Items()...) {
		switch n.Text() {
		case Object, Array, String, Integer, Number, Boolean:
			types = append(types, n.Text())
		case "file":
			types = append(types, String)
			s.Format = "binary"
		case null:
			s.Nullable = true
		}
	}
	shared := xslices.Without(types, func(kind string) bool {
		return !slices.Contains(s.types, kind) && (kind != Integer || !slices.Contains(s.types, Number))
	})
	switch {
	case s.types == nil:
		s.types = types
	case len(shared) > 0:
		s.types = shared
	case len(types) > 0 && (types[0] != Number || !slices.Contains(s.types, Integer)):
		s.isContradictory = true
	}
}

func (s *Schema) readEnum(values []*source.Node) {
	var enum []any
	keyOf := func(value any) string { return cmp.Or(Text(value), string(Encode(value))) } // quoted or not
	allowed := map[string]bool{}
	for _, value := range s.Enum {
		allowed[keyOf(value)] = true
	}
	for _, n := range values {
		value := n.Value()
		if s.Enum == nil || allowed[keyOf(value)] {
			enum = append(enum, value)
		}
	}
	if len(enum) > 0 {
		s.Enum = enum
	} else {
		s.isContradictory = true
	}
}

func (s *Schema) readExamples(m *source.Node) {
	written := []*source.Node{m}
	if m.Name == "examples" {
		written = m.Items()
	}
	for _, n := range written {
		value := n.Value()
		if value != nil {
			s.examples = append(s.examples, value)
		}
	}
}

// readBound takes a keyword of the part n.
func (b *bounds) readBound(n, m *source.Node) {
	const raise, lower = 1, -1
	narrow := func(bound **float64, direction int) bool {
		value := m.Float()
		if value == nil || *bound != nil && cmp.Compare(*value, **bound) == -direction {
			return false
		}
		*bound = value
		return true
	}
	switch m.Name {
	case "minimum", "exclusiveMinimum": // the second is a flag in 3.0, and a number in 3.1
		before := b.minimum
		if narrow(&b.minimum, raise) {
			b.exactMinimum = json.Number(m.Text())
			staysOut := b.aboveMinimum && *before == *b.minimum
			b.aboveMinimum = staysOut || m.Name != "minimum" || n.Own("exclusiveMinimum").True()
		}
	case "maximum", "exclusiveMaximum":
		before := b.maximum
		if narrow(&b.maximum, lower) {
			b.exactMaximum = json.Number(m.Text())
			staysOut := b.belowMaximum && *before == *b.maximum
			b.belowMaximum = staysOut || m.Name != "maximum" || n.Own("exclusiveMaximum").True()
		}
	case "multipleOf":
		step := m.Float()
		if step != nil && *step > 0 {
			b.multipleOf = step
		}
	case "minLength":
		narrow(&b.minLength, raise)
	case "maxLength":
		narrow(&b.maxLength, lower)
	case "minItems":
		narrow(&b.minItems, raise)
	case "maxItems":
		narrow(&b.maxItems, lower)
	case "minProperties":
		narrow(&b.minProperties, raise)
	case "maxProperties":
		narrow(&b.maxProperties, lower)
	case "uniqueItems":
		b.unique = b.unique || m.True()
	}
}

// inferType gives a type to a schema that has only its keywords, and makes an unquoted enum of a string's type.
func (s *Schema) inferType(parts []*source.Node) {
	switch {
	case s.Format == intOrString:
		s.types = []string{String, Integer}
	case s.types == nil && (len(s.properties) > 0 || s.additional != nil):
		s.types = []string{Object}
		s.isTypeInferred = true
	case s.types == nil && s.items != nil:
		s.types = []string{Array}
		s.isTypeInferred = true
	case s.types == nil && slices.ContainsFunc(parts, isOnlyNull):
		s.types = []string{null}
	case slices.Equal(s.types, []string{String}):
		for i, value := range s.Enum {
			if value != nil {
				s.Enum[i] = Text(value)
			}
		}
	case slices.Equal(s.types, []string{Array}) && !slices.ContainsFunc(s.Enum, isList):
		s.isContradictory = s.isContradictory || s.Enum != nil
		s.Enum = nil // it was meant for the items
	}
}

// isOnlyNull is true of a part whose one type, or one choice, is null.
func isOnlyNull(n *source.Node) bool {
	kind := n.Own("type")
	hasNoOther := func(list *source.Node) bool { return len(withoutNull(list)) == 0 }
	return kind.Text() == null || len(kind.Items()) == 1 && kind.Items()[0].Text() == null ||
		slices.ContainsFunc(choiceLists(n), hasNoOther)
}

func isList(value any) bool { return AsList(value) != nil }
