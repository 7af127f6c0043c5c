package probe

import (
	"cmp"
	"slices"

	"github.com/onceplane/onceplane/internal/xslices"
)

// A change is a part of a request that can be given other values. The zero value changes nothing.
type change struct {
	field
	in part
}

type part int

const (
	noPart part = iota
	bodyField
	queryField
	wholeBody // a text or a file, which the field's Text holds
)

// changes returns the few that the server most likely accepts: in the body or, if that has none, in the query.
func (r request) changes() []change {
	const most = 3
	fields := r.bodyFields()
	body := r.Plain().Body
	if len(fields) == 0 && isUnstructured(r.Header.Get("Content-Type"), body) {
		return []change{{field{Text: string(body)}, wholeBody}}
	}
	all := r.changesOf(fields, bodyField)
	if len(all) == 0 {
		all = r.changesOf(queryFields(r.Query), queryField)
	}
	return xslices.AtMost(all, most)
}

func (r request) changesOf(fields []field, in part) []change {
	return xslices.Map(changeable(slices.DeleteFunc(fields, r.isKey)), func(f field) change { return change{f, in} })
}

// with makes the nth variant of a change. Call it before any other method, since those move the fields.
func (r request) with(c change, n int) request {
	changed := r.clone()
	switch c.in {
	case noPart:
	case bodyField:
		changed.Body = c.writeInto(changed.Body, c.variant(n))
	case queryField:
		changed.Query = string(c.writeInto([]byte(r.Query), c.variant(n)))
	case wholeBody:
		changed.Body = []byte(c.variant(n))
	}
	return changed
}

func (c change) variant(n int) string {
	if c.in == wholeBody {
		return varyContent(c.Text, n)
	}
	return c.variantText(n)
}

// hasManyValues reports whether each copy in a race can have a value of its own.
func (c change) hasManyValues() bool { return c.in != noPart && !c.isSwitch() }

func (c change) String() string {
	switch {
	case c.in == noPart:
		return "nothing else changed"
	case c.in == wholeBody, c.Path == "":
		return "the content changed"
	}
	return `"` + cmp.Or(c.Name, c.Path) + `" changed`
}
