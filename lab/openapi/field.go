package openapi

import (
	"cmp"
	"strings"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file finds the parameters in a list of names and values: a query, a form, the cookies, or a path's matrix.

// A field is one name and its value.
type field struct {
	name  string
	value text
}

const (
	// maxFields is how many fields of a query or a form are read.
	maxFields = 10_000
	// maxBrackets is how many brackets of a field's name are read.
	maxBrackets = 16
)

// splitFields returns one field more than the limit, if there are as many.
func splitFields(all, separators string, asText func(raw string) text) (fields []field) {
	for pair := range strings.FieldsFuncSeq(all, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		name, value, _ := strings.Cut(pair, "=")
		fields = append(fields, field{asText(strings.TrimSpace(name)).String(), asText(value)})
		if len(fields) > maxFields {
			break
		}
	}
	return fields
}

func (p *Parameter) stem() string { return strings.TrimSuffix(p.Name, "[]") }

// ownerOf returns the parameter that a field belongs to, as ids[] and filter[name] do to ids and filter. It may be nil.
func ownerOf(name string, declared []*Parameter) *Parameter {
	var nearest *Parameter
	for _, p := range declared {
		rest, found := strings.CutPrefix(name, p.stem())
		switch {
		case p.Name == name:
			return p
		case found && (rest == "" || rest[0] == '[') && (nearest == nil || len(p.stem()) > len(nearest.stem())):
			nearest = p
		}
	}
	head, _, _ := strings.Cut(name, "[")
	return cmp.Or(nearest, xslices.First(declared,
		func(p *Parameter) bool { return p.spreads() && p.Schema.Has(head) },
		func(p *Parameter) bool {
			return p.spreads() && (len(p.Schema.Members()) == 0 || p.Schema.Others() != nil)
		}))
}

// spreads is true of an object whose members are fields of their own.
func (p *Parameter) spreads() bool {
	return p.explodes && p.kind != "" && p.kind != "deepObject" && !p.isJSON && p.Schema.Is(schema.Object)
}

// readFields sets the value of each declared parameter that was sent. It returns the fields that belong to none.
func readFields(values map[*Parameter]any, declared []*Parameter, fields []field) (others []field) {
	own := map[*Parameter][]text{}
	members := map[*Parameter][]field{}
	for _, f := range fields {
		p := ownerOf(f.name, declared)
		if p == nil {
			others = append(others, f)
			continue
		}
		rest, isNamed := strings.CutPrefix(f.name, p.stem())
		switch {
		case isNamed && (rest == "" || rest == "[]") && (!p.spreads() || !p.Schema.Has(f.name)):
			own[p] = append(own[p], f.value)
		case isNamed && strings.HasPrefix(rest, "["):
			members[p] = append(members[p], field{rest[1:], f.value})
		default:
			members[p] = append(members[p], f)
		}
	}
	for p, texts := range own {
		values[p] = p.fromTexts(texts)
	}
	for p, fields := range members {
		values[p] = p.Schema.FromText(nest(fields))
	}
	return others
}

// nest reads a[b]=c as an object, and a repeated field or a[]=c as a list.
func nest(fields []field) schema.Members {
	root := schema.Members{}
	for _, f := range fields {
		into, name := holderOf(root, f.name)
		switch earlier := into[name].(type) {
		case nil:
			into[name] = f.value.String()
			if strings.HasSuffix(f.name, "[]") {
				into[name] = []any{f.value.String()}
			}
		case string:
			into[name] = []any{earlier, f.value.String()}
		case []any:
			into[name] = append(earlier, f.value.String())
		}
	}
	return root
}

// holderOf makes the objects that a field's brackets lead through. It returns the last, and the field's name in it.
func holderOf(root schema.Members, field string) (into schema.Members, name string) {
	names := strings.SplitN(strings.ReplaceAll(strings.TrimSuffix(field, "[]"), "]", ""), "[", maxBrackets)
	into = root
	for _, name := range names[:len(names)-1] {
		if schema.AsObject(into[name]) == nil {
			into[name] = schema.Members{}
		}
		into = schema.AsObject(into[name])
	}
	return into, names[len(names)-1]
}
