package secret

import (
	"encoding/hex"
	"iter"
	"strconv"
	"strings"
	"unicode/utf16"
)

// A reading is a text with some of its escapes undone.
type reading struct {
	text string
	// origins has the offset in the text as written for each byte, and for the end. It is nil if they are the same.
	origins []int
}

func (r reading) origin(at int) int {
	if r.origins == nil {
		return at
	}
	return r.origins[at]
}

// layers are the characters that start an escape, from the outside: JSON, JSON within that, and a URL within that.
const layers = `\\%`

// readings yields a text as it is written, and then with one more layer of escapes undone each time.
func readings(text string) iter.Seq[reading] {
	return func(yield func(reading) bool) {
		r := reading{text: text}
		more := yield(r)
		for i := 0; more && i < len(layers); i++ {
			if strings.IndexByte(r.text, layers[i]) >= 0 {
				r = r.unescaped(layers[i])
				more = yield(r)
			}
		}
	}
}

// unescaped undoes the escapes that start with a character, and leaves malformed ones as they are.
func (r reading) unescaped(escape byte) reading {
	var out strings.Builder
	origins := make([]int, 0, len(r.text)+1)
	for at := 0; at < len(r.text); {
		character := r.text[at : at+1]
		width := 1
		if r.text[at] == escape {
			character, width = firstCharacter(r.text[at:])
		}
		out.WriteString(character)
		for range len(character) {
			origins = append(origins, r.origin(at))
		}
		at += width
	}
	return reading{out.String(), append(origins, r.origin(len(r.text)))}
}

// plain is the last of the readings.
func plain(text string) string {
	for r := range readings(text) {
		text = r.text
	}
	return text
}

var shortEscapes = map[byte]string{'"': `"`, '\\': `\`, '/': "/", 'n': "\n", 'r': "\r", 't': "\t"}

// firstCharacter returns what the start of a text stands for, and how many bytes that takes.
func firstCharacter(text string) (character string, width int) {
	switch {
	case text[0] == '%' && len(text) >= 3:
		if decoded, err := hex.DecodeString(text[1:3]); err == nil {
			return string(decoded), 3
		}
	case text[0] == '\\' && len(text) >= 2:
		if short, ok := shortEscapes[text[1]]; ok {
			return short, 2
		}
		first, ok := codeUnit(text)
		if !ok {
			break
		}
		if second, ok := codeUnit(text[6:]); ok && utf16.IsSurrogate(first) {
			return string(utf16.DecodeRune(first, second)), 12
		}
		return string(first), 6
	}
	return text[:1], 1
}

// codeUnit reads a \uXXXX at the start of a text.
func codeUnit(text string) (unit rune, ok bool) {
	if len(text) < 6 || !strings.HasPrefix(text, `\u`) {
		return 0, false
	}
	number, err := strconv.ParseUint(text[2:6], 16, 16)
	return rune(number), err == nil
}
