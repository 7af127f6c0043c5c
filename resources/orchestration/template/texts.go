package template

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

func str(c *call, argument jsontext.Value) jsontext.Value { return encode(c, c.text(argument)) }

func base64Encode(c *call, argument jsontext.Value) jsontext.Value {
	return encode(c, base64.StdEncoding.EncodeToString([]byte(c.text(argument))))
}

func base64Decode(c *call, argument jsontext.Value) jsontext.Value {
	decoded, err := base64.StdEncoding.DecodeString(c.text(argument))
	if err != nil || !utf8.Valid(decoded) {
		c.misused()
	}
	return encode(c, string(decoded))
}

func join(c *call, argument jsontext.Value) jsontext.Value {
	first, list := c.pair(argument)
	delimiter := c.text(first)
	var texts []string
	for _, item := range c.items(list) {
		texts = append(texts, c.text(item))
	}
	if !c.fits(len(delimiter) * (len(texts) - 1)) {
		return nil
	}
	return encode(c, strings.Join(texts, delimiter))
}

func split(c *call, argument jsontext.Value) jsontext.Value {
	first, text := c.pair(argument)
	delimiter := c.text(first)
	if delimiter == "" {
		c.misused()
		return nil
	}
	return encode(c, strings.Split(c.text(text), delimiter))
}

// replace takes the longest key first, so that $a does not spoil $ab.
func replace(c *call, argument jsontext.Value) jsontext.Value {
	mapping, second := c.pair(argument)
	replacements := c.members(mapping)
	text := c.text(second)
	_, empty := replacements[""]
	if empty || len(replacements) > maxEntries {
		c.misused()
	}
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }
	for _, old := range slices.SortedFunc(maps.Keys(replacements), longestFirst) {
		replacement := c.text(replacements[old])
		count := strings.Count(text, old)
		c.Computed += count // the work of a pass, which the next one may undo
		if !c.fits(len(text) + count*(len(replacement)-len(old))) {
			return nil
		}
		text = strings.ReplaceAll(text, old, replacement)
	}
	return encode(c, text)
}

func getJSONValue(c *call, argument jsontext.Value) jsontext.Value {
	key, object := c.pair(argument)
	if object.Kind() == '"' {
		var err error
		if object, err = fromJSON(c.text(object)); err != nil {
			c.misused()
		}
	}
	value, found := c.members(object)[c.text(key)]
	if found {
		return value
	}
	return encode(c, "")
}
