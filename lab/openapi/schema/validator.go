package schema

import (
	"encoding/json"
	"reflect"
	"slices"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// This file has the jsonschema library judge one level of a value.

// validate returns nil if the value passes the schema's own keywords. It does not look into members and items.
func (c *checker) validate(s *Schema, value any) error {
	switch typed := value.(type) {
	case json.Number: // the library's exact arithmetic takes milliseconds for 1e999999
		if !isWrittenWhole(typed) {
			value, _ = typed.Float64() // infinite if it is out of range, which the library refuses
		}
	case []any:
		if s.unique && len(typed) > 1 { // the library would read the items to their full depth
			digests := make([]any, len(typed))
			for i, item := range typed {
				digests[i] = c.digest(item)
			}
			value = digests
		}
	}
	return s.validator(c.side).Validate(value)
}

// validator builds the library's form of the schema on first use, since a server uses few of a spec's schemas.
func (s *Schema) validator(side Side) *jsonschema.Schema {
	v := s.validators[side].Load()
	if v != nil {
		return v
	}
	v = &jsonschema.Schema{DraftVersion: 2020, Types: new(jsonschema.Types), Format: checkedFormats()[s.Format]}
	for _, name := range s.types {
		if !s.isTypeInferred {
			v.Types.Add(name)
		}
	}
	if s.pattern != nil && s.pattern.backtracking == nil {
		v.Pattern = s.pattern.linear
	}
	if s.pattern != nil && s.Format == "uuid" { // the pattern says how it is written, as with no hyphens
		v.Format = nil
	}
	s.copyTo(v)
	for _, p := range s.properties {
		if p.Required && side != Change && p.belongsIn(side) {
			v.Required = append(v.Required, p.Name)
		}
	}
	if s.closed {
		v.AdditionalProperties = false
		v.Properties = map[string]*jsonschema.Schema{}
		for _, p := range s.properties {
			v.Properties[p.Name] = anything
		}
	}
	s.validators[side].Store(v)
	return v
}

var anything = &jsonschema.Schema{Bool: new(true)}

func (b *bounds) copyTo(v *jsonschema.Schema) {
	if b.aboveMinimum {
		v.ExclusiveMinimum = exact(b.exactMinimum)
	} else {
		v.Minimum = exact(b.exactMinimum)
	}
	if b.belowMaximum {
		v.ExclusiveMaximum = exact(b.exactMaximum)
	} else {
		v.Maximum = exact(b.exactMaximum)
	}
	v.MinLength = optionalCount(b.minLength)
	v.MaxLength = optionalCount(b.maxLength)
	v.MinItems = optionalCount(b.minItems)
	v.MaxItems = optionalCount(b.maxItems)
	v.MinProperties = optionalCount(b.minProperties)
	v.MaxProperties = optionalCount(b.maxProperties)
	v.UniqueItems = b.unique
}

func optionalCount(bound *float64) *int {
	if bound == nil {
		return nil
	}
	return new(count(bound))
}

// count is 0 for no bound.
func count(bound *float64) int {
	if bound == nil {
		return 0
	}
	return int(min(max(*bound, 0), 1<<31-1))
}

// checkedFormats are the library's checks of the formats that clients get right. It hands them out only by compiling.
var checkedFormats = sync.OnceValue(func() map[string]*jsonschema.Format {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	formats := map[string]*jsonschema.Format{}
	for _, name := range []string{"date", "date-time", "uuid"} {
		_ = compiler.AddResource("format:"+name, Members{"format": name}) // it fails only for a name that it has
		formats[name] = compiler.MustCompile("format:" + name).Format
	}
	return formats
})

// isInEnum is true of any value if there is no enum. The library takes an enum only from a document that it compiles.
func (c *checker) isInEnum(s *Schema, value any) bool {
	if s.Enum == nil {
		return true
	}
	_, isText := value.(string)
	if isText {
		return slices.Contains(s.Enum, value)
	}
	return slices.ContainsFunc(s.Enum, func(allowed any) bool {
		return reflect.TypeOf(allowed) == reflect.TypeOf(value) && c.digest(allowed) == c.digest(value)
	})
}
