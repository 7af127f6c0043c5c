// Package schema reads the JSON Schemas of a user's spec, checks values against them, and makes values that fit.
// A value is as encoding/json decodes it with UseNumber. Each walk over one takes time in proportion to its size.
//
// The jsonschema library judges one level of a value at a time. Left to walk by itself, it would check a tree again
// for each choice at each level. So the walk is ours, and a test holds it to the library's.
package schema

import (
	"encoding/json"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/onceplane/onceplane/internal/naming"
)

// The types.
const (
	Object  = "object"
	Array   = "array"
	String  = "string"
	Integer = "integer"
	Number  = "number"
	Boolean = "boolean"
	null    = "null"
)

// intOrString is the format by which Kubernetes lets a string be an integer too.
const intOrString = "int-or-string"

// A Schema has its allOf and $ref merged in. Nil is the schema of any value, and every method works on it.
// It does not change once it has been read.
type Schema struct {
	// Name is the end of the reference that led to it, if one did.
	Name   string
	Format string
	Enum   []any
	// Default is nil if there is none.
	Default                                   any
	Nullable, ReadOnly, WriteOnly, Deprecated bool

	// nullIsDoubtful says that one part of an allOf takes null and an earlier one does not. Null is then
	// accepted, and never sent.
	nullIsDoubtful bool

	// Variants are the choices of a oneOf or an anyOf. Each is whole: it has the rest of this schema merged in.
	Variants  []*Schema
	exclusive bool    // a value that is made up must fit exactly one
	labels    []label // of each variant

	// subtypes extend this schema, and are by the discriminator's value. The empty one is for any other value.
	subtypes map[string]*Schema
	label    label // its own, among those

	types           []string
	isTypeInferred  bool // from its keywords. It shapes what is made, and is not enforced
	isContradictory bool // a type or an enum was passed over, since no value could fit
	examples        []any
	properties      []*Property
	byName          map[string]*Property
	additional      *Schema // of the other members
	open            bool    // the spec says that there are other members
	closed          bool
	items           *Schema
	tuple           []*Schema // of the first items, by position
	pattern         *pattern
	rules           []rule
	hasInPlaceRule  bool // one that holds the value itself to another schema

	describesAllMembers, describesAllItems bool // it has additionalProperties, or items

	idOrName bool // it is described so, whatever its type
	bounds

	validators [3]atomic.Pointer[jsonschema.Schema] // by [Side]
	members    func() []*Property
	sample     func() any
}

// A Property is a member of an object.
type Property struct {
	Name     string
	Schema   *Schema
	Required bool
	folded   string
	// isDescribed is false of one that only "required" names.
	isDescribed bool
}

type bounds struct {
	minimum, maximum, multipleOf *float64
	exactMinimum, exactMaximum   json.Number
	aboveMinimum, belowMaximum   bool
	minLength, maxLength         *float64
	minItems, maxItems           *float64
	minProperties, maxProperties *float64
	unique                       bool
}

func newSchema(name string, nullable bool) *Schema {
	s := &Schema{Name: name, Nullable: nullable, byName: map[string]*Property{}}
	s.members = sync.OnceValue(s.gatherMembers)
	s.sample = sync.OnceValue(s.firstFittingExample)
	return s
}

// Is reports whether the schema, or a variant of it, is of the type.
func (s *Schema) Is(kind string) bool {
	return s.orAVariant(func(s *Schema) bool { return slices.Contains(s.types, kind) })
}

func (s *Schema) orAVariant(passes func(*Schema) bool) bool {
	return s != nil && (passes(s) || slices.ContainsFunc(s.Variants, passes))
}

// IsNumeric reports whether it is an integer or a number.
func (s *Schema) IsNumeric() bool { return s.Is(Integer) || s.Is(Number) }

// IsQuotedInteger reports whether it is a string that holds one, as protobuf's JSON writes 64 bits.
func (s *Schema) IsQuotedInteger() bool {
	return s.Is(String) && (s.Format == "int64" || s.Format == "uint64")
}

// IsScalar reports whether it is of a type that is written as one word.
func (s *Schema) IsScalar() bool {
	return s.Is(String) || s.IsNumeric() || s.Is(Boolean)
}

// Members returns the properties of the schema and of all its variants, each name once.
func (s *Schema) Members() []*Property {
	if s == nil {
		return nil
	}
	return s.members()
}

func (s *Schema) gatherMembers() []*Property {
	if len(s.Variants) == 0 {
		return s.properties
	}
	var all []*Property
	seen := map[string]bool{}
	for _, whole := range s.Variants {
		for _, p := range whole.properties {
			if !seen[p.Name] {
				seen[p.Name] = true
				all = append(all, p)
			}
		}
	}
	return all
}

// Member finds one of [Schema.Members] by its name, or else by its folded name.
func (s *Schema) Member(name string) *Property {
	if s != nil && s.Variants == nil && s.byName[name] != nil {
		return s.byName[name]
	}
	var alike *Property
	folded := naming.Fold(name)
	for _, p := range s.Members() {
		if p.Name == name {
			return p
		}
		if p.folded == folded && alike == nil {
			alike = p
		}
	}
	return alike
}

// Has reports whether one of [Schema.Members] has this very name.
func (s *Schema) Has(name string) bool {
	return s.orAVariant(func(s *Schema) bool { return s.byName[name] != nil })
}

func (s *Schema) describes(name string) bool {
	return s.byName[name] != nil && s.byName[name].isDescribed
}

// MemberSchema is that of one of [Schema.Members], or else [Schema.Others].
func (s *Schema) MemberSchema(name string) *Schema {
	p := s.Member(name)
	if p == nil {
		return s.Others()
	}
	return p.Schema
}

// Example is its first, whether or not that fits. It is nil if there is none.
func (s *Schema) Example() any {
	if s == nil {
		return nil
	}
	return First(s.examples)
}

// At follows a path of members. It is nil if one is not there.
func (s *Schema) At(names ...string) *Schema {
	for _, name := range names {
		p := s.Member(name)
		if p == nil {
			return nil
		}
		s = p.Schema
	}
	return s
}

// Items is the schema of an array's items.
func (s *Schema) Items() *Schema {
	if s == nil {
		return nil
	}
	for _, v := range s.Variants {
		if v.items != nil {
			return v.items
		}
	}
	return s.items
}

func (s *Schema) itemAt(i int) *Schema {
	if s != nil && i < len(s.tuple) {
		return s.tuple[i]
	}
	return s.Items()
}

// Others is the schema of the members of an object that are not among [Schema.Members].
func (s *Schema) Others() *Schema {
	if s == nil {
		return nil
	}
	return s.additional
}

// Words are the strings that its enum, or those of its variants, allow.
func (s *Schema) Words() (words []string) {
	if s == nil {
		return nil
	}
	seen := map[string]bool{}
	for _, whole := range append([]*Schema{s}, s.Variants...) {
		for _, value := range whole.Enum {
			if word, ok := value.(string); ok && !seen[word] {
				seen[word] = true
				words = append(words, word)
			}
		}
	}
	return words
}

// Sample is its default, or else its first example, of those that fit it. It is nil if there is none.
func (s *Schema) Sample() any {
	if s == nil {
		return nil
	}
	return s.sample()
}

func (s *Schema) firstFittingExample() any {
	for _, value := range append([]any{s.Default}, s.examples...) {
		if value != nil && s.Fits(value) {
			return value
		}
		if value, ok := new(checker).convert(s, value); ok { // an unquoted number, where the schema wants a string
			return value
		}
	}
	return nil
}

// Word returns the one of [Schema.Words] that is the first of the wanted ones, which are folded. It may be empty.
func (s *Schema) Word(wanted []string) string {
	values := s.Words()
	for _, word := range wanted {
		for _, value := range values {
			if naming.Fold(value) == word {
				return value
			}
		}
	}
	return ""
}

// IsNarrow reports whether it asks more of a value than that it is a string.
func (s *Schema) IsNarrow() bool {
	return s != nil && (s.pattern != nil || s.Format == "uuid" || s.IsQuotedInteger() || s.Is(Integer) && !s.Is(String))
}

// StartsAt reports whether a count, such as an offset or a page's number, does.
func (s *Schema) StartsAt(first int) bool {
	if s != nil && s.Default != nil {
		return Text(s.Default) == Text(Int(first))
	}
	return s != nil && s.minimum != nil && *s.minimum == float64(first) && !s.aboveMinimum
}
