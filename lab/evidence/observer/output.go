// Package observer reads what the command of --observe prints, and says how that changed over a run. It runs nothing,
// and knows nothing of requests.
package observer

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/onceplane/onceplane/internal/bom"
)

// MaxOutput is the most that an observer may print at a time.
const MaxOutput = 16 << 20

// An Output is what the observer printed once.
type Output struct {
	text   string
	isJSON bool
}

// Read refuses what is not text.
func Read(printed []byte) (Output, error) {
	text := bytes.TrimSpace(bom.Decode(printed))
	if !utf8.Valid(text) || bytes.ContainsFunc(text, isControl) {
		return Output{}, errors.New("it printed something that is not text")
	}
	isDocument := bytes.HasPrefix(text, []byte("{")) || bytes.HasPrefix(text, []byte("["))
	return Output{text: strings.ReplaceAll(string(text), "\r\n", "\n"), isJSON: isDocument && json.Valid(text)}, nil
}

func isControl(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }

// Size is how much memory the output takes.
func (o Output) Size() int { return len(o.text) }

// A state is an output, sorted into its numbers, its lists and its other values. Each is known by a name.
type state struct {
	numbers map[string]float64
	lists   map[string][]item
	values  map[string]string
}

func newState() *state {
	return &state{numbers: map[string]float64{}, lists: map[string][]item{}, values: map[string]string{}}
}

// An item is a line, or an item of a JSON list.
type item []cell

// A cell is one value of an item.
type cell struct{ name, value string }

// text is equal for equal items.
func (i item) text() string {
	var text strings.Builder
	for _, c := range i {
		text.WriteString(c.name + "\x00" + c.value + "\x00")
	}
	return text.String()
}
