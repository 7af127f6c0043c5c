package schema

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/onceplane/onceplane/internal/refusal"
)

// A Side is who sends a value.
type Side int

// The sides. A request may leave out what is read-only, and may say null for what is optional, as many SDKs do.
// A response may leave out what is write-only. On both a oneOf is taken as an anyOf, since real ones overlap.
const (
	Response Side = iota
	Request
)

// buildValidators writes schemas in kin-openapi's terms. They may refer to each other.
func buildValidators(schemas []*Schema) {
	for _, s := range schemas {
		s.validators = [2]*openapi3.Schema{{}, {}}
	}
	for _, s := range schemas {
		s.build(Response)
		s.build(Request)
	}
}

func (s *Schema) ref(side Side) *openapi3.SchemaRef {
	if s == nil {
		return &openapi3.SchemaRef{Value: &openapi3.Schema{Nullable: true}}
	}
	return &openapi3.SchemaRef{Value: s.validators[side]}
}

// OfResponse is the schema in kin-openapi's terms. The caller must not change it.
func (s *Schema) OfResponse() *openapi3.SchemaRef { return s.ref(Response) }

const uuidPattern = `^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$`

func (s *Schema) build(side Side) {
	v := s.validators[side]
	v.Nullable = s.Nullable || s.types == nil && s.Variants == nil
	for _, variant := range s.Variants {
		v.AnyOf = append(v.AnyOf, variant.ref(side))
	}
	if s.Variants != nil {
		return
	}
	if s.types != nil {
		v.Type = new(openapi3.Types(s.types))
	}
	for _, value := range s.Enum {
		if number, ok := value.(json.Number); ok {
			value, _ = number.Float64()
		}
		v.Enum = append(v.Enum, value)
	}
	switch s.Format {
	case "date", "date-time":
		v.Format = s.Format
	case "uuid":
		v.Pattern = uuidPattern
	}
	if s.pattern != nil {
		v.Pattern = s.pattern.String()
	}
	s.bounds.build(v)
	if s.items != nil {
		v.Items = s.items.ref(side)
	}
	s.buildObject(v, side)
}

func (b *bounds) build(v *openapi3.Schema) {
	most := func(bound *float64) *uint64 {
		if bound == nil {
			return nil
		}
		return new(uint64(count(bound)))
	}
	v.Min, v.Max, v.UniqueItems = b.minimum, b.maximum, b.unique
	if b.multipleOf != nil && *b.multipleOf >= 1 { // floats would make 0.07 no multiple of 0.01
		v.MultipleOf = b.multipleOf
	}
	v.WithExclusiveMin(b.aboveMinimum && b.minimum != nil).WithExclusiveMax(b.belowMaximum && b.maximum != nil)
	v.MinLength, v.MinItems, v.MinProps = uint64(count(b.minLength)), uint64(count(b.minItems)), uint64(count(b.fewest))
	v.MaxLength, v.MaxItems, v.MaxProps = most(b.maxLength), most(b.maxItems), most(b.most)
}

// count is 0 for no bound.
func count(bound *float64) int {
	if bound == nil {
		return 0
	}
	return int(min(max(*bound, 0), 1<<31-1))
}

func (s *Schema) buildObject(v *openapi3.Schema, side Side) {
	if s.closed {
		v.AdditionalProperties.Has = new(false)
	} else if s.additional != nil {
		v.AdditionalProperties.Schema = s.additional.ref(side)
	}
	if len(s.properties) > 0 {
		v.Properties = make(openapi3.Schemas, len(s.properties))
	}
	for _, p := range s.properties {
		if v.Properties[p.Name] = p.Schema.ref(side); p.Required && p.belongsIn(side) {
			v.Required = append(v.Required, p.Name)
		}
	}
}

func (p *Property) belongsIn(side Side) bool {
	return p.Schema == nil || side == Request && !p.Schema.ReadOnly || side == Response && !p.Schema.WriteOnly
}

// Fits reports whether the value may be sent in a response.
func (s *Schema) Fits(value any) bool { return s.fits(value, Response) }

func (s *Schema) fits(value any, side Side) bool {
	return s == nil || s.validators[side].VisitJSON(value, openapi3.FailFast()) == nil
}

// Check returns nil if the value fits, and otherwise the first flaw. Its field is a dotted path, which is empty for the value itself.
func (s *Schema) Check(value any, side Side) *refusal.FieldError {
	if side == Request {
		value = s.asMeant(value)
	}
	return s.check(value, side, nil)
}

func (s *Schema) check(value any, side Side, at []string) *refusal.FieldError {
	if s.fits(value, side) {
		return nil
	}
	if s.Variants != nil && value != nil {
		return s.Variants[s.rank(value)[0]].check(value, side, at)
	}
	flaw, ok := errors.AsType[*openapi3.SchemaError](s.validators[side].VisitJSON(value))
	if !ok {
		return &refusal.FieldError{Field: strings.Join(at, "."), Message: "does not fit its schema"}
	}
	pointer := flaw.JSONPointer()
	if len(pointer) > 0 { // a step at a time, since a choice further down must be explained by its nearest variant
		if child, inner, ok := s.descend(value, pointer[0]); ok && !child.fits(inner, side) {
			return child.check(inner, side, append(slices.Clone(at), pointer[0]))
		}
	}
	message := strings.TrimPrefix(flaw.Reason, "value ")
	if flaw.SchemaField == "required" {
		message = "is required"
	}
	return &refusal.FieldError{Field: strings.Join(slices.Concat(at, pointer), "."), Message: message}
}

func (s *Schema) descend(value any, step string) (child *Schema, inner any, ok bool) {
	if items, isList := value.([]any); isList {
		i, err := json.Number(step).Int64()
		return s.items, items[min(i, int64(len(items)-1))], err == nil
	}
	inner, ok = AsObject(value)[step]
	if p := s.byName[step]; p != nil {
		return p.Schema, inner, ok
	}
	return s.additional, inner, ok
}

// asMeant drops each null that stands for a member that need not be there. It also quotes a number that stands for
// "an id or a name": specs call that a string, and their own SDKs send the id as it is.
func (s *Schema) asMeant(value any) any {
	switch value := value.(type) {
	case json.Number:
		if s != nil && s.idOrName && !s.fits(value, Request) {
			return value.String()
		}
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = s.Items().asMeant(item)
		}
		return items
	case map[string]any:
		members := make(map[string]any, len(value))
		for name, member := range value {
			if p := s.Member(name); p == nil && member != nil {
				members[name] = s.Others().asMeant(member)
			} else if p != nil && (member != nil || p.Required && p.belongsIn(Request)) {
				members[name] = p.Schema.asMeant(member)
			}
		}
		return members
	}
	return value
}
