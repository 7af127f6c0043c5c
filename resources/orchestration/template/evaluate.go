package template

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/refusal"
)

// maxComputed bounds the bytes that functions give, added up: nested calls can multiply a text many times over.
const maxComputed = 1 << 20

// An Evaluator evaluates several values of one template, and limits what their functions give in all.
type Evaluator struct {
	Lookup Lookup
	// Computed is the bytes that functions have given so far.
	Computed int

	// linking says that Lookup only notes the references, so a function that depends on one is not applied.
	linking bool
	lookups int
}

// Evaluate replaces each call in the value that stands at path by its result.
func (e *Evaluator) Evaluate(path string, value jsontext.Value) (jsontext.Value, error) {
	switch value.Kind() {
	case '[':
		return e.list(path, value)
	case '{':
		return e.mapping(path, value)
	}
	return value, nil
}

func (e *Evaluator) list(path string, list jsontext.Value) (_ jsontext.Value, err error) {
	var items []jsontext.Value
	if err := json.Unmarshal(list, &items); err != nil {
		return nil, err
	}
	for i := range items {
		if items[i], err = e.Evaluate(below(path, strconv.Itoa(i)), items[i]); err != nil {
			return nil, err
		}
	}
	return json.Marshal(items)
}

func (e *Evaluator) mapping(path string, mapping jsontext.Value) (_ jsontext.Value, err error) {
	var members map[string]jsontext.Value
	if err := json.Unmarshal(mapping, &members); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if name == ref || strings.HasPrefix(name, functionPrefix) {
			if len(members) > 1 {
				return nil, Malformed(path, "%s must be the only key of its mapping", refusal.Excerpt(name))
			}
			return e.call(path, name, members[name])
		}
		if members[name], err = e.Evaluate(below(path, name), members[name]); err != nil {
			return nil, err
		}
	}
	return json.Marshal(members, json.Deterministic(true))
}

// below stops lengthening a path that is already too long to read.
func below(path, step string) string {
	if len(path) > 2*maxName {
		return path
	}
	return path + "." + refusal.Excerpt(step)
}

func (e *Evaluator) call(path, name string, argument jsontext.Value) (jsontext.Value, error) {
	switch name {
	case ref, getAtt:
		r, err := referenceOf(path, name, argument)
		if err != nil {
			return nil, err
		}
		return e.lookUp(r)
	case sub:
		return e.substitute(path, argument)
	}
	f, known := functions[name]
	if !known {
		served := slices.AppendSeq([]string{ref, getAtt, sub}, maps.Keys(functions))
		known := strings.Join(slices.Sorted(slices.Values(served)), ", ")
		return nil, errorAt(NotSupported, path, "the function "+refusal.Excerpt(name)+" is not supported: use one of "+known)
	}
	before := e.lookups
	argument, err := e.Evaluate(below(path, name), argument)
	if err != nil || e.linking && e.lookups > before {
		return jsontext.Value(null), err
	}
	c := &call{Evaluator: e, path: path, usage: name + " takes " + f.takes}
	return c.finish(f.apply(c, argument))
}

func (e *Evaluator) lookUp(r Reference) (jsontext.Value, error) {
	e.lookups++
	return e.Lookup(r)
}
