// Package bom reads text that may start with a byte-order mark, as editors and shells on Windows write it.
package bom

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns the text without its mark. Text that is marked as UTF-16 becomes UTF-8, and no other is copied.
func Decode(text []byte) []byte {
	if !bytes.HasPrefix(text, []byte("\xff\xfe")) && !bytes.HasPrefix(text, []byte("\xfe\xff")) {
		return Trim(text)
	}
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), text) // it mends bad UTF-16, and so cannot fail
	return decoded
}

// Trim removes only the mark of UTF-8, and copies nothing. It is for a body that may be large, or no text at all.
func Trim(body []byte) []byte { return bytes.TrimPrefix(body, []byte("\uFEFF")) }
