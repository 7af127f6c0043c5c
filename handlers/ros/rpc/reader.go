package rpc

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/onceplane/onceplane/internal/refusal"
)

// A Reader gives parameters their types, and keeps the first mistake that it meets. An empty value counts
// as none.
type Reader struct {
	parameters Parameters
	asked      []string // without a list's .N
	err        error
}

// NewReader returns a reader that has already refused any parameter that is not UTF-8.
func NewReader(parameters Parameters) *Reader {
	r := &Reader{parameters: parameters}
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		if !utf8.ValidString(parameters[name]) {
			r.Refuse(InvalidParameter.Errorf(
				"The parameter %q is not UTF-8 text. If it comes from a file, save that as UTF-8.",
				refusal.Excerpt(name)))
		}
	}
	return r
}

// Err returns the first mistake.
func (r *Reader) Err() error { return r.err }

// Refuse notes a mistake, unless err is nil.
func (r *Reader) Refuse(err error) { r.err = cmp.Or(r.err, err) }

// Text returns a parameter as it is.
func (r *Reader) Text(name string) string {
	r.ask(name)
	return r.parameters[name]
}

func (r *Reader) ask(name string) {
	name, _, _ = strings.Cut(name, ".")
	if !slices.Contains(r.asked, name) {
		r.asked = append(r.asked, name)
	}
}

// Asked returns the names that have been asked for, and the other names that the request has. A list counts as
// one name, without its numbers.
func (r *Reader) Asked() (asked, others []string) {
	for given := range r.parameters {
		name, _, _ := strings.Cut(given, ".")
		if !slices.Contains(r.asked, name) {
			others = append(others, name)
		}
	}
	slices.Sort(others)
	return r.asked, slices.Compact(others)
}

// Required returns a parameter of 1 to most characters.
func (r *Reader) Required(name string, most int) string {
	text := r.Text(name)
	if text == "" {
		r.Refuse(MissingParameter.Errorf("The parameter %s is required.", name))
	}
	r.Limit(name, text, most)
	return text
}

// Limit refuses a text of more than most characters.
func (r *Reader) Limit(what, text string, most int) {
	length := utf8.RuneCountInString(text)
	if length > most {
		r.Refuse(InvalidParameter.Errorf("%s has %d characters, and the limit is %d.", what, length, most))
	}
}

// Number returns a whole number from 1 to most, or the fallback if there is none.
func (r *Reader) Number(name string, fallback, most int) int {
	text := r.Text(name)
	number, err := strconv.Atoi(text)
	if err == nil && number >= 1 && number <= most {
		return number
	}
	if text != "" {
		r.Refuse(InvalidParameter.Errorf("%s must be a whole number from 1 to %d, not %q.",
			name, most, refusal.Excerpt(text)))
	}
	return fallback
}

// Switch reports whether a parameter is on, in any case of letters: Python's clients write True.
func (r *Reader) Switch(name, on, off string) bool {
	text := cmp.Or(r.Text(name), off)
	if !strings.EqualFold(text, on) && !strings.EqualFold(text, off) {
		r.Refuse(InvalidParameter.Errorf("%s must be %s or %s, not %q.", name, on, off, refusal.Excerpt(text)))
	}
	return strings.EqualFold(text, on)
}

// List returns name.1, name.2 and so on, or nil if there are none.
func (r *Reader) List(name string, most int) (items []string) {
	for _, item := range r.items(name, most, "") {
		items = append(items, r.Text(item))
	}
	return items
}

// A Pair is an item of a list of keys and values.
type Pair struct{ Key, Value string }

// Pairs returns name.N.key with name.N.value. Each needs a key, and no two may have the same.
func (r *Reader) Pairs(name, key, value string, most int) (pairs []Pair) {
	for _, item := range r.items(name, most, "."+key, "."+value) {
		pair := Pair{r.Required(item+"."+key, 255), r.Text(item + "." + value)}
		if slices.ContainsFunc(pairs, func(p Pair) bool { return p.Key == pair.Key }) {
			r.Refuse(InvalidParameter.Errorf("%s has the key %q twice.", name, refusal.Excerpt(pair.Key)))
		}
		pairs = append(pairs, pair)
	}
	return pairs
}

// items returns the name.N that are there, in order. It refuses any other parameter that starts like them,
// which would otherwise be lost in silence.
func (r *Reader) items(name string, most int, suffixes ...string) []string {
	r.ask(name)
	var numbers []int
	for _, given := range slices.Sorted(maps.Keys(r.parameters)) {
		rest, listed := strings.CutPrefix(given, name+".")
		if !listed && (given != name || r.Text(given) == "") {
			continue
		}
		digits, _, _ := strings.Cut(rest, ".")
		n, _ := strconv.Atoi(digits) // a mistake gives a number that is refused below
		if n < 1 || n > most || !slices.Contains(suffixes, strings.TrimPrefix(rest, strconv.Itoa(n))) {
			r.Refuse(InvalidParameter.Errorf(
				"The parameter %q does not fit the list %s, whose items are %s.N%s with N from 1 to %d.",
				refusal.Excerpt(given), name, name, strings.Join(suffixes, " and "+name+".N"), most))
			return nil
		}
		numbers = append(numbers, n)
	}
	slices.Sort(numbers)
	var items []string
	for _, n := range slices.Compact(numbers) {
		items = append(items, fmt.Sprintf("%s.%d", name, n))
	}
	return items
}
