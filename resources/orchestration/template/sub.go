package template

import (
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const sub = functionPrefix + "Sub"

var variable = regexp.MustCompile(`\$\{[^{}]*\}`)

// substitute is Fn::Sub. The text may not come from a reference, as the names in it say what a resource needs.
func (e *Evaluator) substitute(path string, argument jsontext.Value) (jsontext.Value, error) {
	c := &call{
		Evaluator: e, path: path,
		usage: sub + " takes a text, or a text and a mapping of variables, as ['${a}-1', {a: web}]",
	}
	text := argument
	variables := jsontext.Value(null)
	if argument.Kind() == '[' {
		items := c.items(argument)
		if len(items) == 1 {
			text = items[0]
		} else {
			text, variables = c.pair(argument)
		}
	}
	before := e.lookups
	text, err := e.Evaluate(below(path, sub), text)
	c.fail(err)
	if e.lookups > before {
		c.fail(errorAt(NotSupported, path,
			"a reference as the text of "+sub+" is not supported: write it in the text, as ${Name}"))
	}
	variables, err = e.Evaluate(below(path, sub), variables)
	c.fail(err)

	values := c.members(variables)
	size := 0
	return c.finish(encode(c, variable.ReplaceAllStringFunc(c.text(text), func(written string) string {
		if !c.fits(size) {
			return ""
		}
		value := c.valueOf(written[len("${"):len(written)-len("}")], values)
		size += len(value)
		return value
	})))
}

// valueOf gives the text of ${name}. A list or a mapping is written as JSON.
func (c *call) valueOf(name string, variables map[string]jsontext.Value) string {
	literal, escaped := strings.CutPrefix(name, "!")
	if escaped {
		return "${" + literal + "}"
	}
	name = strings.TrimSpace(name)
	value, given := variables[name]
	if !given {
		r := Reference{Name: name, Path: c.path}
		dot := strings.LastIndexByte(name, '.')
		if dot > 0 && dot < len(name)-1 {
			r.Name = name[:dot]
			r.Attribute = name[dot+1:]
		}
		var err error
		value, err = c.lookUp(r)
		c.fail(err)
	}
	if value.Kind() == '[' || value.Kind() == '{' {
		return string(value)
	}
	return c.text(value)
}
