package template

import (
	"bytes"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// selectItem is Fn::Select. What it does not find is the default, or else the empty text.
func selectItem(c *call, argument jsontext.Value) jsontext.Value {
	arguments := c.items(argument)
	if len(arguments) == 2 {
		arguments = append(arguments, encode(c, ""))
	}
	if len(arguments) != 3 {
		c.misused()
		return nil
	}
	which := c.text(arguments[0])
	from := arguments[1]
	fallback := arguments[2]
	if from.Kind() == '{' || isNull(from) {
		value, found := c.members(from)[which]
		if found {
			return value
		}
		return fallback
	}
	items := c.items(from)
	if strings.Contains(which, ":") {
		return encode(c, c.slice(items, which))
	}
	i := c.position(which, len(items))
	if i >= 0 && i < len(items) {
		return items[i]
	}
	return fallback
}

func (c *call) integer(text string) int {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
	if err != nil {
		c.misused()
	}
	return int(n)
}

// position reads an index, which counts from the end if it is negative.
func (c *call) position(text string, length int) int {
	i := c.integer(text)
	if i < 0 {
		i += length
	}
	return i
}

// slice reads start:stop:step as Python does.
func (c *call) slice(items []jsontext.Value, bounds string) (chosen []jsontext.Value) {
	from, rest, _ := strings.Cut(bounds, ":")
	to, by, _ := strings.Cut(rest, ":")
	step := 1
	if by != "" {
		step = c.integer(by)
	}
	if step == 0 {
		c.misused()
		return nil
	}
	start := 0
	stop := len(items)
	if step < 0 {
		start = len(items) - 1
		stop = -1
	}
	lowest := min(start, stop)
	highest := max(start, stop)
	if from != "" {
		start = min(max(c.position(from, len(items)), lowest), highest)
	}
	if to != "" {
		stop = min(max(c.position(to, len(items)), lowest), highest)
	}
	for i := start; step > 0 && i < stop || step < 0 && i > stop; i += step {
		chosen = append(chosen, items[i])
	}
	return chosen
}

// getAZs gives every region three zones.
func getAZs(c *call, argument jsontext.Value) jsontext.Value {
	region := c.text(argument)
	if region == "" {
		own, err := c.lookUp(Reference{Name: Region, Path: c.path})
		c.fail(err)
		region = c.text(own)
	}
	return encode(c, []string{region + "-a", region + "-b", region + "-c"})
}

func index(c *call, argument jsontext.Value) jsontext.Value {
	wanted, list := c.pair(argument)
	canonical := func(value jsontext.Value) jsontext.Value {
		value = value.Clone()
		c.fail(value.Canonicalize(jsontext.CanonicalizeRawInts(false)))
		return value
	}
	wanted = canonical(wanted)
	i := slices.IndexFunc(c.items(list), func(item jsontext.Value) bool { return bytes.Equal(canonical(item), wanted) })
	if i >= 0 {
		return encode(c, i)
	}
	return jsontext.Value(null)
}

func length(c *call, argument jsontext.Value) jsontext.Value {
	switch argument.Kind() {
	case '"':
		return encode(c, utf8.RuneCountInString(c.text(argument)))
	case '{':
		return encode(c, len(c.members(argument)))
	}
	return encode(c, len(c.items(argument)))
}

func listMerge(c *call, argument jsontext.Value) jsontext.Value {
	return encode(c, slices.Concat(decode[[][]jsontext.Value](c, argument)...))
}

func selectMapList(c *call, argument jsontext.Value) jsontext.Value {
	first, list := c.pair(argument)
	key := c.text(first)
	var values []jsontext.Value
	for _, item := range c.items(list) {
		value, found := c.members(item)[key]
		if found {
			values = append(values, value)
		}
	}
	return encode(c, values)
}

// mergeMapToList turns columns into rows. A short column repeats its last item.
func mergeMapToList(c *call, argument jsontext.Value) jsontext.Value {
	columns := map[string][]jsontext.Value{}
	for _, mapping := range decode[[]map[string][]jsontext.Value](c, argument) {
		maps.Copy(columns, mapping)
	}
	maps.DeleteFunc(columns, func(_ string, column []jsontext.Value) bool { return len(column) == 0 })
	height := 0
	size := 0
	for _, column := range columns {
		height = max(height, len(column))
	}
	var rows []map[string]jsontext.Value
	for i := 0; i < height && c.fits(size); i++ {
		row := map[string]jsontext.Value{}
		for name, column := range columns {
			row[name] = column[min(i, len(column)-1)]
			size += len(name) + len(row[name]) + len(`"":,`)
		}
		rows = append(rows, row)
	}
	return encode(c, rows)
}
