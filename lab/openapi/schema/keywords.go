package schema

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/openapi/source"
)

// readKeywords narrows the schema by one part's keywords, of any version of OpenAPI. Those that hold other schemas are read elsewhere.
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
		case "additionalProperties":
			s.closed = s.closed || m.Text() == "false"
			s.open = !s.closed
		default:
			s.readBound(m)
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
		switch kind := n.Text(); kind {
		case Object, Array, String, Integer, Number, Boolean:
			types = append(types, kind)
		case "file":
			types, s.Format = append(types, String), "binary"
		case "null":
			s.Nullable = true
		}
	}
	shared := slices.DeleteFunc(slices.Clone(types), func(kind string) bool {
		return !slices.Contains(s.types, kind) && (kind != Integer || !slices.Contains(s.types, Number))
	})
	if s.types == nil {
		s.types = types
	} else if len(shared) > 0 {
		s.types = shared
	}
}

func (s *Schema) readEnum(values []*source.Node) {
	var enum []any
	allowed := map[string]bool{}
	for _, value := range s.Enum {
		allowed[Text(value)] = true
	}
	for _, n := range values {
		if value := n.Value(); s.Enum == nil || allowed[Text(value)] {
			enum = append(enum, value)
		}
	}
	if len(enum) > 0 {
		s.Enum = enum
	}
}

func (s *Schema) readExamples(m *source.Node) {
	written := []*source.Node{m}
	if m.Name == "examples" {
		written = m.Items()
	}
	for _, n := range written {
		if value := n.Value(); value != nil {
			s.examples = append(s.examples, value)
		}
	}
}

func (b *bounds) readBound(m *source.Node) {
	narrow := func(bound **float64, sign float64) bool {
		value := m.Float()
		tighter := value != nil && (*bound == nil || sign**value >= sign***bound)
		if tighter {
			*bound = value
		}
		return tighter
	}
	switch m.Name {
	case "minimum":
		narrow(&b.minimum, 1)
	case "maximum":
		narrow(&b.maximum, -1)
	case "exclusiveMinimum": // a flag in 3.0, and a number in 3.1
		b.aboveMinimum = narrow(&b.minimum, 1) || m.True() || b.aboveMinimum
	case "exclusiveMaximum":
		b.belowMaximum = narrow(&b.maximum, -1) || m.True() || b.belowMaximum
	case "multipleOf":
		if step := m.Float(); step != nil && *step > 0 {
			b.multipleOf = step
		}
	case "minLength":
		narrow(&b.minLength, 1)
	case "maxLength":
		narrow(&b.maxLength, -1)
	case "minItems":
		narrow(&b.minItems, 1)
	case "maxItems":
		narrow(&b.maxItems, -1)
	case "minProperties":
		narrow(&b.fewest, 1)
	case "maxProperties":
		narrow(&b.most, -1)
	case "uniqueItems":
		b.unique = b.unique || m.True()
	}
}

// inferType gives a type to a schema that has only its keywords, and makes an unquoted enum of a string's type.
func (s *Schema) inferType() {
	switch {
	case s.types == nil && (len(s.properties) > 0 || s.additional != nil):
		s.types = []string{Object}
	case s.types == nil && s.items != nil:
		s.types = []string{Array}
	case slices.Equal(s.types, []string{String}):
		for i, value := range s.Enum {
			if value != nil {
				s.Enum[i] = Text(value)
			}
		}
	case slices.Equal(s.types, []string{Array}) && !slices.ContainsFunc(s.Enum, func(v any) bool { _, isList := v.([]any); return isList }):
		s.Enum = nil // it was meant for the items
	}
}
