// Package visible keeps other people's text from steering a terminal, or breaking a report.
package visible

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text spells out, as Go would in a string, whatever is not a visible character, a space or a tab. That
// covers control characters, invalid UTF-8, changes of writing direction, and all that XML forbids.
func Text(text string) string {
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		char := text[:size]
		if r == '\t' || unicode.IsGraphic(r) && utf8.ValidString(char) {
			b.WriteString(char)
		} else {
			b.WriteString(strings.Trim(strconv.Quote(char), `"`))
		}
		text = text[size:]
	}
	return b.String()
}
