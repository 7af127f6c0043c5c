package schema

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/onceplane/onceplane/internal/refusal"
)

// A Side is who sends a value.
type Side int

// The sides. A request may leave out what is read-only, and may say null for what is optional, as many SDKs do.
// A response may leave out what is write-only. A change may leave out anything, and need only have the
// shape that lets the mock store it.
const (
	Response Side = iota
	Request
	Change
)

// maxCheckSteps bounds [Schema.Check]. The work is in proportion to the value, but also to the choices that the spec
// gives each part of it, and those may be thousands.
const maxCheckSteps = 2_000_000

// bytesInAStep is how much of a string counts as one.
const bytesInAStep = 64

// TooCostly is the message of the flaw that [Schema.Check] returns when it gives up. The value may well be valid.
const TooCostly = "takes more than the limit of 2,000,000 steps, or 1 second for patterns, to check against the spec"

// Fits reports whether the mock may make up the value for a response.
func (s *Schema) Fits(value any) bool { return new(checker).fits(s, value) }

// Check returns nil if the value fits, and otherwise the first flaw. Its field is a dotted path, which is empty for
// the value itself.
func (s *Schema) Check(value any, side Side) *refusal.FieldError {
	c := &checker{side: side, purpose: judging, limited: true}
	if side == Change {
		c.purpose = keeping
	}
	if side != Response && !c.fits(s, value) && !c.hasGivenUp() {
		value = s.asMeant(value)
	}
	return c.check(s, value)
}

// A purpose says how much of a schema a checker holds a value to.
type purpose int

const (
	making  purpose = iota // a value is made up: all of it, and the type that its keywords suggest
	judging                // a value was sent: all of it, and no more
	keeping                // a value was accepted before: its shape, and none of its rules
)

// A checker walks a value, and has the validator judge one level at a time. Left to walk by itself, the validator
// would check a tree again for each choice at each level. The checker remembers each verdict instead, so a value must
// not change while a checker that has seen it is in use.
type checker struct {
	side     Side
	purpose  purpose
	limited  bool // by maxCheckSteps
	steps    int
	verdicts map[visit]bool
	digests  map[identity]string

	patternTime time.Duration
	isOutOfTime bool
}

// A visit is a value, held against one schema.
type visit struct {
	schema *Schema
	value  identity
	text   string // of a value that has no identity
}

func (c *checker) hasGivenUp() bool { return c.limited && c.steps > maxCheckSteps || c.isOutOfTime }

func (c *checker) check(s *Schema, value any) (flaw *refusal.FieldError) {
	if !c.fits(s, value) && !c.hasGivenUp() {
		c.limited = false
		flaw = c.explain(s, value, nil)
	}
	if c.hasGivenUp() {
		return &refusal.FieldError{Message: TooCostly}
	}
	return flaw
}

func (c *checker) fits(s *Schema, value any) bool {
	if s == nil || value == (Absent{}) {
		return true
	}
	c.steps++
	if c.hasGivenUp() {
		return false
	}
	s = s.subtypeOf(value)
	if identityOf(value).length == 0 && (!s.hasInPlaceRule || c.purpose == keeping) {
		return c.judge(s, value)
	}
	key := c.visit(s, value)
	verdict, known := c.verdicts[key]
	if !known {
		c.verdicts[key] = true // for a rule that leads back to its own schema
		verdict = c.judge(s, value)
		c.verdicts[key] = verdict
	}
	return verdict
}

// visit also makes room for the verdict.
func (c *checker) visit(s *Schema, value any) visit {
	if c.verdicts == nil {
		c.verdicts = map[visit]bool{}
	}
	key := visit{schema: s, value: identityOf(value)}
	if key.value.length == 0 {
		key.text = c.digest(value)
		c.steps += len(key.text) / bytesInAStep
	}
	return key
}

func (c *checker) countFitting(schemas []*Schema, value any) (fitting int) {
	for _, s := range schemas {
		if c.fits(s, value) {
			fitting++
		}
	}
	return fitting
}

func (c *checker) judge(s *Schema, value any) bool {
	switch {
	case value == nil && (s.Nullable || c.purpose == keeping && s.types == nil && s.Variants == nil):
		return true
	case s.Variants != nil:
		c.steps += len(s.Variants) / 4 // for finding the candidates
		return slices.ContainsFunc(s.candidates(value), func(variant *Schema) bool { return c.fits(variant, value) })
	case c.purpose != judging && s.lacksInferredType(value):
		return false
	}
	c.steps += len(AsObject(value)) + len(Text(value))/bytesInAStep
	return c.firstUnmet(s.children(value)) == nil && c.isInEnum(s, value) && c.validate(s, value) == nil &&
		c.firstBrokenRule(s, value) == nil
}

func (s *Schema) lacksInferredType(value any) bool {
	return s.isTypeInferred &&
		(s.types[0] == Object && AsObject(value) == nil || s.types[0] == Array && AsList(value) == nil)
}

// explain finds the flaw in a value that does not fit. A choice is explained by its nearest variant.
func (c *checker) explain(s *Schema, value any, path []string) *refusal.FieldError {
	at := func(message string, more ...string) *refusal.FieldError {
		return &refusal.FieldError{Field: strings.Join(append(path, more...), "."), Message: message}
	}
	const notAllowed = "is not one of the allowed values "
	s = s.subtypeOf(value)
	if s.Variants != nil {
		if s.candidates(value) == nil {
			return at(notAllowed+string(Encode(s.allowedTags())), s.labels[0].member)
		}
		return c.explain(s.Variants[s.rank(value)[0]], value, path)
	}
	unmet := c.firstUnmet(s.children(value))
	if unmet == nil {
		if !c.isInEnum(s, value) {
			return at(notAllowed + string(Encode(s.Enum)))
		}
		if err := c.validate(s, value); err != nil {
			members, message := describe(err)
			return at(message, members...)
		}
		key := c.visit(s, value)
		c.verdicts[key] = true // so that a rule does not lead back here
		unmet = c.firstBrokenRule(s, value)
	}
	switch {
	case unmet == nil:
		return at("does not fit its schema")
	case unmet.refusal != "":
		return at(unmet.refusal, unmet.step.path()...)
	}
	return c.explain(unmet.schema, unmet.value, append(path, unmet.step.path()...))
}

// A demand is that a value fit a schema, or else a refusal that holds whatever the value.
type demand struct {
	schema  *Schema
	value   any
	step    step
	refusal string
}

// A step leads from a value to one of its members or items. The zero one stays at the value.
type step struct {
	name     string
	isMember bool
	position int // from 1
}

func member(name string) step { return step{name: name, isMember: true} }
func item(index int) step     { return step{position: index + 1} }

func (s step) path() []string {
	switch {
	case s.isMember:
		return []string{s.name}
	case s.position > 0:
		return []string{strconv.Itoa(s.position - 1)}
	}
	return nil
}

func (c *checker) firstUnmet(demands iter.Seq[demand]) *demand {
	for d := range demands {
		if d.refusal != "" || !c.fits(d.schema, d.value) {
			return new(d)
		}
	}
	return nil
}

func (c *checker) firstBrokenRule(s *Schema, value any) *demand {
	if c.purpose == keeping {
		return nil
	}
	for _, r := range s.rules {
		demands := r.demands(c, value)
		c.steps += len(demands)
		unmet := c.firstUnmet(slices.Values(demands))
		if unmet != nil {
			return unmet
		}
	}
	return nil
}

// children yields the members and the items that the schema describes, always in the same order.
func (s *Schema) children(value any) iter.Seq[demand] {
	return func(yield func(demand) bool) {
		for i, one := range AsList(value) {
			if s.items == nil || !yield(demand{schema: s.items, value: one, step: item(i)}) {
				return
			}
		}
		members := AsObject(value)
		if len(members) == 0 {
			return
		}
		for _, p := range s.properties {
			if one, ok := members[p.Name]; ok && !yield(demand{schema: p.Schema, value: one, step: member(p.Name)}) {
				return
			}
		}
		if s.additional == nil {
			return
		}
		for _, name := range namesIn(value) {
			if s.byName[name] == nil && !yield(demand{schema: s.additional, value: members[name], step: member(name)}) {
				return
			}
		}
	}
}
