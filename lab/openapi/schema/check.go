package schema

import (
	"crypto/sha256"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"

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

// maxCheckSteps bounds [Schema.Check]. The work is in proportion to the value, but also to the choices that the spec
// gives each part of it, and those may be thousands.
const maxCheckSteps = 2_000_000

// TooCostly is the message of the flaw that [Schema.Check] returns when it gives up. The value may well be valid.
const TooCostly = "takes more than the limit of 2,000,000 steps to check against the spec"

// Fits reports whether the value may be sent in a response.
func (s *Schema) Fits(value any) bool { return new(checker).fits(s, value) }

// Check returns nil if the value fits, and otherwise the first flaw. Its field is a dotted path, which is empty for
// the value itself.
func (s *Schema) Check(value any, side Side) *refusal.FieldError {
	if side == Request {
		value = s.asMeant(value)
	}
	c := &checker{side: side, limited: true}
	return c.check(s, value)
}

// A checker walks a value, and has the validator judge one level at a time. Left to walk by itself, the validator
// would check a tree again for each choice at each level. The checker remembers each verdict instead, so a value must
// not change while a checker that has seen it is in use.
type checker struct {
	side     Side
	limited  bool // by maxCheckSteps
	steps    int
	verdicts map[visit]bool
	digests  map[identity]string
}

// A visit is a list or an object, held against one schema.
type visit struct {
	schema *Schema
	value  identity
}

// An identity tells one list or object from all others, even equal ones. It is zero for a scalar, and if it is empty.
type identity struct {
	address unsafe.Pointer // which keeps the value alive, so that no other gets its address
	length  int
}

func identityOf(value any) identity {
	length := len(AsList(value)) + len(AsObject(value))
	if length == 0 {
		return identity{}
	}
	return identity{reflect.ValueOf(value).UnsafePointer(), length}
}

func (c *checker) hasGivenUp() bool { return c.limited && c.steps > maxCheckSteps }

func (c *checker) check(s *Schema, value any) *refusal.FieldError {
	if c.fits(s, value) {
		return nil
	}
	if c.hasGivenUp() {
		return &refusal.FieldError{Message: TooCostly}
	}
	c.limited = false
	return c.explain(s, value, nil)
}

func (c *checker) fits(s *Schema, value any) bool {
	if s == nil {
		return true
	}
	c.steps++
	if c.hasGivenUp() {
		return false
	}
	key := visit{s, identityOf(value)}
	if key.value.length == 0 {
		return c.judge(s, value)
	}
	verdict, known := c.verdicts[key]
	if !known {
		if c.verdicts == nil {
			c.verdicts = map[visit]bool{}
		}
		verdict = c.judge(s, value)
		c.verdicts[key] = verdict
	}
	return verdict
}

func (c *checker) judge(s *Schema, value any) bool {
	switch {
	case value == nil && (s.Nullable || s.types == nil && s.Variants == nil):
		return true
	case s.Variants != nil:
		return slices.ContainsFunc(s.Variants, func(variant *Schema) bool { return c.fits(variant, value) })
	}
	const bytesInAStep = 64
	c.steps += len(AsObject(value)) + len(Text(value))/bytesInAStep
	_, hasMisfit := c.firstMisfit(s, value)
	return !hasMisfit && s.isInEnum(value) && c.validate(s, value) == nil
}

// explain finds the flaw in a value that does not fit. A choice is explained by its nearest variant.
func (c *checker) explain(s *Schema, value any, path []string) *refusal.FieldError {
	if s.Variants != nil {
		return c.explain(s.Variants[s.rank(value)[0]], value, path)
	}
	if misfit, ok := c.firstMisfit(s, value); ok {
		return c.explain(misfit.schema, misfit.value, append(path, misfit.step()))
	}
	if !s.isInEnum(value) {
		message := "is not one of the allowed values " + string(Encode(s.Enum))
		return &refusal.FieldError{Field: strings.Join(path, "."), Message: message}
	}
	member, message := describe(c.validate(s, value))
	if member != "" {
		path = append(path, member)
	}
	return &refusal.FieldError{Field: strings.Join(path, "."), Message: message}
}

// A child is a member of an object, or an item of a list.
type child struct {
	schema *Schema
	value  any
	name   string
	index  int // -1 for a member
}

func (c child) step() string {
	if c.index < 0 {
		return c.name
	}
	return strconv.Itoa(c.index)
}

func (c *checker) firstMisfit(s *Schema, value any) (child, bool) {
	for child := range s.children(value) {
		if !c.fits(child.schema, child.value) {
			return child, true
		}
	}
	return child{}, false
}

// children yields those that the schema describes, always in the same order.
func (s *Schema) children(value any) iter.Seq[child] {
	return func(yield func(child) bool) {
		for i, item := range AsList(value) {
			if s.items == nil || !yield(child{s.items, item, "", i}) {
				return
			}
		}
		members := AsObject(value)
		if len(members) == 0 {
			return
		}
		for _, p := range s.properties {
			if member, ok := members[p.Name]; ok && !yield(child{p.Schema, member, p.Name, -1}) {
				return
			}
		}
		if s.additional == nil {
			return
		}
		for _, name := range slices.Sorted(maps.Keys(members)) {
			if s.byName[name] == nil && !yield(child{s.additional, members[name], name, -1}) {
				return
			}
		}
	}
}

// digest is the same for equal values, and short for a list or an object.
func (c *checker) digest(value any) string {
	id := identityOf(value)
	if id.length == 0 {
		return string(Encode(value))
	}
	if digest, ok := c.digests[id]; ok {
		return digest
	}
	c.steps += id.length
	var text []byte
	for _, item := range AsList(value) {
		text = append(text, ","+c.digest(item)...)
	}
	for _, name := range slices.Sorted(maps.Keys(AsObject(value))) {
		text = append(text, strconv.Quote(name)+c.digest(AsObject(value)[name])...)
	}
	if c.digests == nil {
		c.digests = map[identity]string{}
	}
	sum := sha256.Sum256(text)
	c.digests[id] = "#" + string(sum[:])
	return c.digests[id]
}
