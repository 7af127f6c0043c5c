package probe

import (
	"crypto/rand"
	"encoding/hex"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/xslices"
)

// This file makes up values that a server is likely to take in place of the real ones.

var (
	number   = regexp.MustCompile(`^(-?)(0|[1-9]\d*)(\.\d+)?$`)
	exponent = regexp.MustCompile(`^-?[\d.]+[eE][-+]?\d+$`)
	digits   = regexp.MustCompile(`\d+`)
	letter   = regexp.MustCompile(`[A-Za-z]`)
)

// isSwitch reports whether the field has only two values, so that all its variants are the same.
func (f field) isSwitch() bool { return f.Text == "true" || f.Text == "false" }

// variantText returns a value of the same form as the field's. It is another for each n from 1 to 25.
func (f field) variantText(n int) string {
	text := f.Text
	if f.isSwitch() {
		return map[string]string{"true": "false", "false": "true"}[text]
	}
	at := letter.FindStringIndex(text)
	if at != nil && !exponent.MatchString(text) {
		a := text[at[0]]&0x20 | 'A' // of the same case
		return text[:at[0]] + string(rune(a+byte((int(text[at[0]]-a)+n)%26))) + text[at[1]:]
	}
	at = digits.FindStringIndex(text)
	if at != nil {
		sum, _ := new(big.Int).SetString(text[at[0]:at[1]], 10)
		raised := sum.Add(sum, big.NewInt(int64(n))).String()
		return text[:at[0]] + strings.Repeat("0", max(0, at[1]-at[0]-len(raised))) + raised + text[at[1]:]
	}
	return text + string(rune('a'+n%26))
}

// varyContent changes one byte of a text or a file, and keeps its length. It is another for each n from 1 to 25.
// The byte is near the middle, since many formats fix how they start and end.
func varyContent(content string, n int) string {
	middle := len(content) / 2
	for _, from := range []int{middle, 0} {
		at := letter.FindStringIndex(content[from:])
		if at != nil {
			i := from + at[0]
			return content[:i] + field{Text: content[i : i+1]}.variantText(n) + content[i+1:]
		}
	}
	if utf8.ValidString(content) {
		return field{Text: content}.variantText(n)
	}
	return content[:middle] + string([]byte{content[middle] ^ byte(n)}) + content[middle+1:]
}

var (
	freeTextName = regexp.MustCompile(`(?i)(name|title|description|note|comment|memo|text|` +
		`message|label|subject|summary|content|body|reason)s?$`)
	// lookedUpName matches what a server looks up, or acts on outside.
	lookedUpName = regexp.MustCompile(`(?i)(type|kind|status|state|currency|country|region|zone|` +
		`method|mode|format|code|url|mail|phone)s?$|^(to|from|op|path)$`)
	// fixedName matches what says who is calling, or what is asked of which version.
	fixedName = regexp.MustCompile(`(?i)(token|secret|password|signature|nonce|timestamp|api.?key|access.?key.*|` +
		`version|etag|idempotency.*)$|^(action|jsonrpc|sig|key)$|^x-amz-`)
)

// changeable returns the fields that are part of what a request asks for, with those first that a server most
// likely takes any value for.
func changeable(all []field) []field {
	rank := func(f field) int {
		switch {
		case naming.IsID(naming.Singular(f.Name)), lookedUpName.MatchString(f.Name), naming.UUID.MatchString(f.Text):
			return 4
		case f.isSwitch():
			return 3
		case freeTextName.MatchString(f.Name):
			return 0
		case number.MatchString(f.Text):
			return 1
		}
		return 2
	}
	asked := xslices.Without(all, func(f field) bool { return fixedName.MatchString(f.Name) })
	slices.SortStableFunc(asked, func(a, b field) int { return rank(a) - rank(b) })
	return asked
}

// freshKey returns a random key that looks like the given one, for a server that is strict about the form.
func freshKey(like string) string {
	const random = 12 // characters
	at := naming.UUID.FindStringIndex(like)
	if at != nil {
		return like[:at[0]] + uuid.NewString() + like[at[1]:]
	}
	noise := make([]byte, random)
	_, _ = rand.Read(noise) // it cannot fail
	if number.MatchString(like) {
		for i := range noise {
			noise[i] = '1' + noise[i]%9
		}
		return like[:max(0, len(like)-random)] + string(noise)
	}
	key, quoted := strings.CutSuffix(like, `"`)
	tail := hex.EncodeToString(noise)[:random]
	if key == strings.ToUpper(key) {
		tail = strings.ToUpper(tail)
	}
	if len(key) > random+4 { // a longer one may be as long as it can be
		key = key[:len(key)-random]
	}
	if quoted {
		tail += `"`
	}
	return key + tail
}
