package template

import (
	"cmp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const null = "null"

// A call is one use of a function. It gives the arguments their types, and keeps the first mistake. After one,
// its methods return empty values, so that a function need not check each step.
type call struct {
	*Evaluator
	path, usage string
	err         error
}

func (c *call) fail(err error) { c.err = cmp.Or(c.err, err) }

func (c *call) misused() { c.fail(Malformed(c.path, "%s", c.usage)) }

// decode takes null for an empty text, list or mapping.
func decode[T any](c *call, value jsontext.Value) (decoded T) {
	if !isNull(value) && json.Unmarshal(value, &decoded) != nil {
		c.misused()
	}
	return decoded
}

func (c *call) text(value jsontext.Value) string { return string(decode[Text](c, value)) }

func (c *call) items(value jsontext.Value) []jsontext.Value {
	return decode[[]jsontext.Value](c, value)
}

func (c *call) members(value jsontext.Value) map[string]jsontext.Value {
	return decode[map[string]jsontext.Value](c, value)
}

// pair splits a list of two.
func (c *call) pair(value jsontext.Value) (first, second jsontext.Value) {
	items := c.items(value)
	if len(items) != 2 {
		c.misused()
		return nil, nil
	}
	return items[0], items[1]
}

// fits reports whether a result of this size is within the limit. Ask before building one that can be far
// larger than the arguments.
func (c *call) fits(size int) bool {
	if c.Computed+size > maxComputed {
		c.fail(Malformed(c.path, "the results of the functions so far add up to more than the limit of 1 MiB"))
	}
	return c.err == nil
}

func encode[T any](c *call, result T) jsontext.Value {
	value, err := json.Marshal(result, json.Deterministic(true))
	c.fail(err)
	return value
}

// finish counts the result.
func (c *call) finish(result jsontext.Value) (jsontext.Value, error) {
	if !c.fits(len(result)) {
		return nil, c.err
	}
	c.Computed += len(result)
	return result, nil
}
