package schema

import (
	"cmp"
	"maps"
	"slices"

	"github.com/onceplane/onceplane/lab/openapi/source"
)

// This file lets a discriminator pick a schema: a choice of a oneOf or an anyOf, or one that extends another by allOf.

// A label is how a discriminator names a schema. It is zero if none does.
type label struct {
	member string
	// tags are that member's values for the schema: those of the mapping, and then its name.
	tags                []string
	isMapped, isDefault bool
}

// labelOf takes the name of a schema, which is empty for one that is written in place.
func (r *Reader) labelOf(discriminator *source.Node, name string) label {
	// In Swagger 2.0 the discriminator is only the member's name.
	l := label{member: cmp.Or(discriminator.Get("propertyName"), discriminator).Text()}
	if l.member == "" || name == "" {
		return l
	}
	if r.mappings[discriminator] == nil {
		tags := map[string][]string{}
		for _, entry := range discriminator.Get("mapping").Members() {
			tags[nameIn(entry.Text())] = append(tags[nameIn(entry.Text())], entry.Name)
		}
		r.mappings[discriminator] = tags
	}
	l.tags = append(slices.Clone(r.mappings[discriminator][name]), name)
	l.isMapped = len(l.tags) > 1
	l.isDefault = nameIn(discriminator.Get("defaultMapping").Text()) == name
	return l
}

// over returns the label of a variant of a choice, given the choice's and the variant's own.
func (l label) over(inner label) label {
	switch l.member {
	case "":
		return inner
	case inner.member:
		inner.tags = slices.Concat(inner.tags, l.tags)
		inner.isMapped = inner.isMapped && l.isMapped
		inner.isDefault = l.isDefault
		return inner
	}
	return l
}

// candidates returns the variants that the value's tag leaves. A tag that names none may still be right for a variant
// that the mapping leaves out, since many a spec has no mapping where its server has other names.
func (s *Schema) candidates(value any) []*Schema {
	members := AsObject(value)
	if members == nil || !slices.ContainsFunc(s.labels, func(l label) bool { return l.member != "" }) {
		return s.Variants
	}
	var named, defaults, unmapped, others []*Schema
	for i, variant := range s.Variants {
		l := s.labels[i]
		tag := Text(members[l.member])
		allowed := variant.At(l.member).Words()
		isAllowed := slices.Contains(allowed, tag)
		switch {
		case slices.Contains(l.tags, tag) && (isAllowed || allowed == nil):
			named = append(named, variant)
		case l.member == "" || isAllowed:
			others = append(others, variant)
		case l.isDefault:
			defaults = append(defaults, variant)
		case !l.isMapped || members[l.member] == nil:
			unmapped = append(unmapped, variant)
		}
	}
	switch {
	case named != nil:
		return append(named, others...)
	case defaults != nil:
		return append(others, defaults...)
	}
	return append(others, unmapped...)
}

// allowedTags are those of the mapping.
func (s *Schema) allowedTags() (tags []any) {
	for _, l := range s.labels {
		for _, tag := range l.tags[:max(0, len(l.tags)-1)] {
			tags = append(tags, tag)
		}
	}
	return tags
}

// A model is a schema that has a name, and so may be a subtype.
type model struct {
	name  string
	parts []*source.Node // its own node is the first
}

// addModel indexes a model by each of its parts.
func (r *Reader) addModel(name string, n *source.Node) {
	isKnown := slices.ContainsFunc(r.models[n], func(m *model) bool { return m.parts[0] == n })
	var c conjunction
	c.add(n)
	if isKnown || len(c.parts) == 0 {
		return
	}
	m := &model{name, c.parts}
	for _, part := range c.parts {
		r.models[part] = append(r.models[part], m)
	}
}

// family returns the models that extend a part which has a discriminator, and that part's own.
func (r *Reader) family(base *source.Node) []*model {
	if r.models == nil {
		r.models = map[*source.Node][]*model{}
		for _, n := range r.document.Schemas() {
			r.addModel(n.Name, n)
		}
	}
	discriminator := base.Own("discriminator")
	if r.mappings[discriminator] == nil { // it is the first time
		for _, entry := range discriminator.Get("mapping").Members() {
			r.addModel(nameIn(entry.Text()), r.document.Find(entry.Text()))
		}
	}
	return r.models[base]
}

// readSubtypes reads the models that the schema may turn out to be, by a discriminator with no choices beside it.
func (r *Reader) readSubtypes(s *Schema, parts []*source.Node) {
	i := slices.IndexFunc(parts, func(n *source.Node) bool { return n.Own("discriminator") != nil && !hasChoices(n) })
	if i < 0 || s.Variants != nil {
		return
	}
	base := parts[i]
	subtypes := r.family(base)
	var shaping []*source.Node // the parts that a subtype must keep
	for _, part := range parts {
		if part.Own("properties") == nil && part.Own("required") == nil {
			continue
		}
		shaping = append(shaping, part)
		lacksBase := func(m *model) bool { return !slices.Contains(m.parts, base) }
		narrower := r.models[part]
		if len(narrower) > 0 && len(narrower) < len(subtypes) && !slices.ContainsFunc(narrower, lacksBase) {
			subtypes = narrower
		}
	}
	s.subtypes = map[string]*Schema{}
	fewest := maxParts
	for _, m := range subtypes {
		l := r.labelOf(base.Own("discriminator"), m.name)
		tag := cmp.Or(m.parts[0].Own("x-ms-discriminator-value"), m.parts[0].Own("x-discriminator-value"))
		if tag != nil {
			l.tags = append([]string{tag.Text()}, l.tags...)
		}
		if len(m.parts) < fewest {
			fewest = len(m.parts)
			s.label = l
		}
		if l.isDefault {
			l.tags = append(l.tags, "")
		}
		subtype := r.Read(append(m.parts[:1:1], shaping...)...)
		for _, tag := range l.tags {
			s.subtypes[tag] = cmp.Or(s.subtypes[tag], subtype)
		}
	}
}

// subtypeOf returns the subtype that the value's tag names, or else the schema itself.
func (s *Schema) subtypeOf(value any) *Schema {
	if s == nil || s.subtypes == nil || AsObject(value) == nil {
		return s
	}
	return cmp.Or(s.subtypes[Text(AsObject(value)[s.label.member])], s.subtypes[""], s)
}

// Subtypes are the schemas that a discriminator may pick in place of this one, which has no variants then.
func (s *Schema) Subtypes() []*Schema {
	return slices.DeleteFunc(slices.Collect(maps.Values(s.subtypes)), func(t *Schema) bool { return t == s || t == nil })
}

// Picked returns the one schema that the value's tag picks, or else the schema itself.
func (s *Schema) Picked(value any) *Schema {
	if s == nil {
		return nil
	}
	candidates := s.candidates(value)
	if len(candidates) == 1 {
		s = candidates[0]
	}
	return s.subtypeOf(value)
}
