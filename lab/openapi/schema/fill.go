package schema

import (
	"maps"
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

	steps int
}

// Absent is a given value that leaves a member out, or makes it null or empty if it is required.
type Absent struct{}

// Whole marks a given value as complete: a member that it lacks is added only if it is required.
type Whole struct{ Value any }

// A material is what a value is made from.
type material struct {
	given, example any
	has            bool // given is set, if only to nil
	whole          bool
	depth          int
	name           string // of the member
}

// These bound a value whose schema requires itself, or requires very much.
const (
	deepest      = 40
	mostFillings = 200_000
)

// Fill makes a value of the schema. It keeps what fits of the given one, matching members by [Fold]. The rest comes
// from defaults, then from the example, then from the schema's own examples. What is still missing is left out if it
// is optional, null if it may be, and otherwise generated. Either argument may be nil.
func (f *Filler) Fill(s *Schema, given, example any) any {
	f.steps = 0
	value, _ := f.fill(s, material{given: given, has: given != nil, example: example}, true)
	return value
}

// Member makes one member of a response, as Fill would. It reports false if Fill would leave it out.
func (f *Filler) Member(p *Property, example any) (any, bool) {
	if IsError(p.folded) || !p.belongsIn(Response) {
		return nil, false
	}
	return f.fill(p.Schema, material{example: example, depth: 1, name: p.folded}, p.Required)
}

// fill reports false if there is nothing to make the value from, and it is not needed.
func (f *Filler) fill(s *Schema, m material, needed bool) (any, bool) {
	if whole, ok := m.given.(Whole); ok {
		m.given, m.whole, m.example = whole.Value, true, nil
	}
	if _, absent := m.given.(Absent); absent {
		return f.nothing(s, m), needed
	}
	if s == nil && m.has {
		return plain(m.given), true
	}
	if m.has && m.given == nil && s.takesNull() {
		return nil, true
	}
	if m.given != nil {
		if value, ok := f.shape(s, m); ok {
			return value, true
		}
	}
	if m.given, m.has = nil, false; m.whole && !needed {
		return nil, false
	}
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

// fromSamples makes the value from the clock, the default or an example.
func (f *Filler) fromSamples(s *Schema, m material) (any, bool) {
	if s == nil {
		return m.example, m.example != nil
	}
	if f.Side == Response && IsAboutNow(m.name) {
		if now, ok := s.Time(f.Now); ok {
			return now, true
		}
	}
	samples := []any{s.Default, m.example, s.Sample()}
	if len(s.examples) > 0 && !s.IsScalar() {
		samples = append(samples, s.examples[0]) // the parts of it that fit
	}
	for _, sample := range samples {
		if sample == nil {
			continue
		}
		from := m
		if from.example = sample; AsObject(sample) == nil || !s.Is(Object) {
			from.given, from.example = sample, nil
		}
		if value, ok := f.shape(s, from); ok {
			return value, true
		}
	}
	return nil, false
}

// nothing is the emptiest value that fits.
func (f *Filler) nothing(s *Schema, m material) any {
	if s == nil || s.takesNull() {
		return nil
	}
	for _, empty := range []any{"", Int(0), false, []any{}, Members{}} {
		if s.fits(empty, f.Side) {
			return empty
		}
	}
	return f.generate(s, material{whole: true, depth: m.depth, name: m.name})
}

// plain removes the markers from a value that has no schema.
func plain(value any) any {
	switch value := value.(type) {
	case Whole:
		return plain(value.Value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = plain(item)
		}
		return items
	case Members:
		members := make(Members, len(value))
		for name, member := range value {
			if _, absent := member.(Absent); !absent {
				members[name] = plain(member)
			}
		}
		return members
	}
	return value
}

// shape makes the value from m.given, or from an example that is an object.
func (f *Filler) shape(s *Schema, m material) (any, bool) {
	if f.steps++; s.Variants != nil {
		return f.choose(s, m, f.shape)
	}
	switch given := m.given.(type) {
	case nil:
		return f.object(s, m), s.Is(Object)
	case Members:
		if s.Is(Object) {
			return f.object(s, m), true
		}
		if id, has := given["id"]; has && s.IsScalar() {
			return s.convert(id)
		}
	case []any:
		if s.Is(Array) {
			return f.array(s, m)
		}
	default:
		if s.fits(given, f.Side) {
			return given, true
		}
		if s.Is(Object) {
			return f.named(s, m)
		}
		return s.convert(given)
	}
	value := plain(m.given)
	return value, s.fits(value, f.Side)
}

// named makes the object that a request gave only by its id or its name.
func (f *Filler) named(s *Schema, m material) (any, bool) {
	names := []string{"slug", "name", "id"}
	if _, isText := m.given.(string); !isText {
		slices.Reverse(names)
	}
	for _, name := range names {
		if p := s.byName[name]; p != nil && p.Schema != nil && p.Schema.fits(m.given, f.Side) {
			m.given = Members{name: m.given}
			return f.object(s, m), true
		}
	}
	return nil, false
}

func (f *Filler) array(s *Schema, m material) (any, bool) {
	given, items := AsList(m.given), []any{}
	var example any
	if examples := AsList(m.example); len(examples) > 0 {
		example = examples[0]
	}
	for i, item := range given {
		of := s.itemAt(i)
		from := material{given: item, has: true, example: example, whole: m.whole, depth: m.depth + 1}
		if whole, ok := item.(Whole); ok {
			from.given, from.whole, from.example = whole.Value, true, nil
		}
		if of == nil || item == nil && of.takesNull() {
			items = append(items, plain(item))
		} else if value, ok := f.shape(of, from); ok && item != nil {
			items = append(items, value)
		}
	}
	within := len(items) >= count(s.minItems) && (s.maxItems == nil || len(items) <= count(s.maxItems))
	return items, (within || m.whole) && (len(items) > 0 || len(given) == 0) && (!s.unique || s.fits(items, f.Side))
}

func (f *Filler) object(s *Schema, m material) Members {
	given, example, made := AsObject(m.given), AsObject(m.example), make(Members, len(s.properties))
	if m.depth > deepest && given == nil || f.steps > mostFillings && given == nil {
		return made
	}
	var strangers Members // the given members whose names are no property's, by their folded names
	for name, value := range given {
		if s.byName[name] == nil {
			if strangers == nil {
				strangers = Members{}
			}
			strangers[Fold(name)] = value
		}
	}
	for _, p := range s.properties {
		from := material{example: example[p.Name], whole: m.whole, depth: m.depth + 1, name: p.folded}
		if from.given, from.has = given[p.Name]; !from.has {
			from.given, from.has = strangers[p.folded]
		}
		if !from.has && f.Side == Response && IsError(p.folded) {
			from.given, from.has = Absent{}, true
		}
		if !p.belongsIn(f.Side) && (f.Side == Request || !p.Required) {
			continue
		}
		if !p.belongsIn(f.Side) { // required and write-only: a stand-in, so that a password is not sent back
			from.given, from.has = nil, false
		}
		if value, ok := f.fill(p.Schema, from, p.Required || len(made) < count(s.fewest)); ok {
			made[p.Name] = value
		}
	}
	if !s.closed && (s.open || len(s.properties) == 0) {
		f.addOthers(s, m, made)
	}
	return made
}

// addOthers keeps the members of a map, such as labels.
func (f *Filler) addOthers(s *Schema, m material, made Members) {
	others := AsObject(m.given)
	if others == nil {
		others = AsObject(m.example)
	}
	for _, name := range slices.Sorted(maps.Keys(others)) {
		if s.Member(name) != nil {
			continue
		}
		if value, ok := f.fill(s.additional, material{given: others[name], has: true, whole: true, depth: m.depth + 1}, false); ok {
			made[name] = value
		}
	}
	if len(made) < count(s.fewest) {
		made["key"], _ = f.fill(s.additional, material{depth: m.depth + 1}, true)
	}
}
