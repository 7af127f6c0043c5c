package secret

import (
	"encoding/hex"
	"strconv"
	"strings"
	"unicode/utf16"
)

// unescape undoes the escapes of URLs and of JSON, in any mixture, and leaves malformed ones as they are. For each
// byte of the plain text, and for its end, origins has the offset in the text. It is nil if there can be no escape.
func unescape(text string) (plain string, origins []int) {
	if !strings.Contains(text, "%") && !strings.Contains(text, `\`) {
		return text, nil
	}
	var out strings.Builder
	origins = make([]int, 0, len(text)+1)
	for at := 0; at < len(text); {
		character, width := firstCharacter(text[at:])
		out.WriteString(character)
		for range len(character) {
			origins = append(origins, at)
		}
		at += width
	}
	return out.String(), append(origins, len(text))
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
