package schema

import (
	"slices"
	"time"
)

// A Filler makes values that fit their schemas. The same inputs give the same value.
type Filler struct {
	Side Side
	// Now is the time of what has just happened, such as created_at.
	Now time.Time
	// Seed chooses among the values that nothing else decides.
	Seed uint64
}

// Absent is a given value that leaves a member out, or makes it null or empty if it is required.
type Absent struct{}

// Whole marks a given value as complete: a member that it lacks is added only if it is required.
type Whole struct{ Value any }

// These bound what is made up for a schema that requires itself, or requires very much.
const (
	maxFillDepth = 40
	maxFillSteps = 200_000
)

// Fill makes a value of the schema. It keeps what fits of the given one, matching members by [naming.Fold]. The rest comes
// from defaults, then from the example, then from the schema's own examples. What is still missing is left out if it
// is optional, null if it may be, and otherwise generated. Either argument may be nil.
func (f Filler) Fill(s *Schema, given, example any) any {
	value, _ := f.start().fill(s, material{given: given, isGiven: given != nil, example: example}, true)
	return value
}

// Member makes one member of a response, as Fill would. It reports false if Fill would leave it out.
func (f Filler) Member(p *Property, example any) (any, bool) {
	if IsError(p.folded) || !p.belongsIn(Response) {
		return nil, false
	}
	return f.start().fill(p.Schema, material{example: example, depth: 1, name: p.folded}, p.Required)
}

// A filling is the making of one value.
type filling struct {
	Filler
	checker checker
	sent    checker // which takes a given value for a request's
	rules   checker // for what is made up
	steps   int
	// chosen keeps a given list or object from being fitted again for each choice above it.
	chosen map[choice]outcome
}

func (f Filler) start() *filling {
	return &filling{
		Filler: f, checker: checker{side: f.Side, purpose: keeping}, sent: checker{side: Request, purpose: keeping},
		rules: checker{side: f.Side, purpose: judging, limited: true},
	}
}

// A material is what a value is made from.
type material struct {
	given, example any
	isGiven        bool // if only as null
	whole          bool
	depth          int
	name           string // of the member, folded
}

// unwrapped takes the marker off a given value that is [Whole].
func (m material) unwrapped() material {
	if whole, ok := m.given.(Whole); ok {
		m.given = whole.Value
		m.whole = true
		m.example = nil
	}
	return m
}

func (f *filling) isSpent(m material) bool { return m.depth > maxFillDepth || f.steps > maxFillSteps }

// fill reports false if there is nothing to make the value from, and it is not needed.
func (f *filling) fill(s *Schema, m material, needed bool) (any, bool) {
	m = m.unwrapped()
	if _, ok := m.given.(Absent); ok {
		return f.emptiest(s, m), needed
	}
	if m.isGiven && (s == nil || m.given == nil && s.keepsNull()) {
		return withoutMarkers(m.given), true
	}
	if m.given != nil {
		if value, ok := f.fit(s, m); ok {
			return value, true
		}
		if m.depth > 0 && s.lacksInferredType(m.given) { // the spec allows it, though it hardly meant to
			return withoutMarkers(m.given), true
		}
	}
	if m.whole && !needed {
		return nil, false
	}
	m.given = nil
	if value, ok := f.fromSamples(s, m); ok || !needed {
		return value, ok
	}
	if s.takesNull() && f.Side == Response && m.depth > 0 {
		return nil, true
	}
	return f.generate(s, m), true
}

func (s *Schema) takesNull() bool {
	return s != nil && s.Nullable && !s.nullIsDoubtful && (s.Enum == nil || slices.Contains(s.Enum, nil))
}

// keepsNull reports whether a null that was given stays. That is so wherever the schema allows one, even where none
// would be made up.
func (s *Schema) keepsNull() bool { return s == nil || !s.nullIsDoubtful && s.Holds(nil) }

// fromSamples makes the value from the clock, the default or an example.
func (f *filling) fromSamples(s *Schema, m material) (any, bool) {
	if s == nil {
		return m.example, m.example != nil
	}
	if f.Side == Response && IsAboutNow(m.name) {
		if now, ok := s.Time(f.Now); ok {
			return now, true
		}
	}
	samples := []any{s.Default, m.example, s.Sample()}
	if !s.IsScalar() {
		samples = append(samples, s.Example()) // the parts of it that fit
	}
	for _, sample := range samples {
		if sample == nil || len(AsList(sample)) > 0 && f.isSpent(m) { // its items may have that example again
			continue
		}
		from := m
		from.example = sample
		if AsObject(sample) == nil || !s.Is(Object) {
			from.given = sample
			from.example = nil
		}
		if value, ok := f.fit(s, from); ok {
			return value, true
		}
	}
	return nil, false
}

func (f *filling) emptiest(s *Schema, m material) any {
	if s == nil || s.takesNull() {
		return nil
	}
	for _, empty := range []any{"", Int(0), false, []any{}, Members{}} {
		if f.checker.fits(s, empty) {
			return empty
		}
	}
	return f.generate(s, material{whole: true, depth: m.depth, name: m.name})
}

// withoutMarkers copies a value, with no [Whole] and no [Absent] in it.
func withoutMarkers(value any) any {
	switch value := value.(type) {
	case Whole:
		return withoutMarkers(value.Value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = withoutMarkers(item)
		}
		return items
	case Members:
		members := make(Members, len(value))
		for name, member := range value {
			if _, ok := member.(Absent); !ok {
				members[name] = withoutMarkers(member)
			}
		}
		return members
	}
	return value
}

// fit makes the value from m.given, or from an example that is an object.
func (f *filling) fit(s *Schema, m material) (any, bool) {
	f.steps++
	s = s.subtypeOf(Or(m.given, m.example))
	if s.Variants != nil {
		return f.fitVariant(s, m)
	}
	switch given := m.given.(type) {
	case nil:
		return f.object(s, m), s.Is(Object)
	case Members:
		if s.Is(Object) {
			return f.object(s, m), true
		}
		if id, ok := given["id"]; ok && s.IsScalar() {
			return f.checker.convert(s, id)
		}
	case []any:
		if s.Is(Array) {
			return f.array(s, m)
		}
	default:
		if f.checker.fits(s, given) {
			return given, true
		}
		if s.Is(Object) {
			return f.objectNamed(s, m)
		}
		return f.checker.convert(s, given)
	}
	if s.types != nil {
		return nil, false
	}
	value := withoutMarkers(m.given)
	return value, f.checker.fits(s, value)
}

// objectNamed makes the object that a request gave only by its id or its name.
func (f *filling) objectNamed(s *Schema, m material) (any, bool) {
	names := []string{"slug", "name", "id"}
	if _, ok := m.given.(string); !ok {
		slices.Reverse(names)
	}
	for _, name := range names {
		p := s.byName[name]
		if p != nil && p.Schema != nil && f.checker.fits(p.Schema, m.given) {
			m.given = Members{name: m.given}
			return f.object(s, m), true
		}
	}
	return nil, false
}

func (f *filling) array(s *Schema, m material) (any, bool) {
	given := AsList(m.given)
	items := []any{}
	for i, item := range given {
		itemSchema := s.itemAt(i)
		from := material{given: item, example: First(m.example), whole: m.whole, depth: m.depth + 1}
		if itemSchema == nil || item == nil && itemSchema.keepsNull() {
			items = append(items, withoutMarkers(item))
		} else if item != nil {
			if value, ok := f.fit(itemSchema, from.unwrapped()); ok {
				items = append(items, value)
			} else if m.whole && itemSchema.lacksInferredType(item) {
				items = append(items, withoutMarkers(item))
			}
		}
	}
	isWithinBounds := len(items) >= count(s.minItems) && (s.maxItems == nil || len(items) <= count(s.maxItems))
	lostAll := len(items) == 0 && len(given) > 0
	return items, (isWithinBounds || m.whole) && !lostAll && (!s.unique || f.checker.fits(s, items))
}
