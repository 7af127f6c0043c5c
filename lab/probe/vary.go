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
)

// This file makes up values that a server is likely to take in place of the real ones.

var (
	number   = regexp.MustCompile(`^(-?)(0|[1-9]\d*)(\.\d+)?$`)
	exponent = regexp.MustCompile(`^-?[\d.]+[eE][-+]?\d+$`)
	anyUUID  = regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	digits   = regexp.MustCompile(`\d+`)
	letter   = regexp.MustCompile(`[A-Za-z]`)
)

// IsSwitch reports whether the field has only two values, so that all its variants are the same.
func (f field) IsSwitch() bool { return f.Text == "true" || f.Text == "false" }

// Variant returns a value of the same form as the field's. It is another for each n from 1 to 25.
func (f field) Variant(n int) string {
	text := f.Text
	if f.IsSwitch() {
		return map[string]string{"true": "false", "false": "true"}[text]
	}
	if at := letter.FindStringIndex(text); at != nil && !exponent.MatchString(text) {
		a := text[at[0]]&0x20 | 'A' // of the same case
		return text[:at[0]] + string(rune(a+byte((int(text[at[0]]-a)+n)%26))) + text[at[1]:]
	}
	if at := digits.FindStringIndex(text); at != nil {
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
			return content[:i] + field{Text: content[i : i+1]}.Variant(n) + content[i+1:]
		}
	}
	if utf8.ValidString(content) {
		return field{Text: content}.Variant(n)
	}
	return content[:middle] + string([]byte{content[middle] ^ byte(n)}) + content[middle+1:]
}

var (
	freeText = regexp.MustCompile(`(?i)(name|title|description|note|comment|memo|text|message|label|subject|summary|content|body|reason)s?$`)
	// checked matches what a server looks up, or acts on outside.
	checked = regexp.MustCompile(`(?i)(type|kind|status|state|currency|country|region|zone|method|mode|format|code|url|mail|phone)s?$|^(to|from|op|path)$`)
	// fixed matches what says who is calling, or what is asked of which version.
	fixed = regexp.MustCompile(`(?i)(token|secret|password|signature|nonce|timestamp|api.?key|access.?key.*|version|etag|idempotency.*)$|^(action|jsonrpc|sig|key)$|^x-amz-`)
)

// changeable returns the fields that are part of what a request asks for, with those first that a server most
// likely takes any value for.
func changeable(all []field) []field {
	rank := func(f field) int {
		switch {
		case naming.IsID(naming.Singular(f.Name)), checked.MatchString(f.Name), anyUUID.MatchString(f.Text):
			return 4
		case f.IsSwitch():
			return 3
		case freeText.MatchString(f.Name):
			return 0
		case number.MatchString(f.Text):
			return 1
		}
		return 2
	}
	var ranks [5][]field
	for _, f := range all {
		if !fixed.MatchString(f.Name) {
			ranks[rank(f)] = append(ranks[rank(f)], f)
		}
	}
	return slices.Concat(ranks[:]...)
}

// freshKey returns a random key that looks like the given one, for a server that is strict about the form.
func freshKey(like string) string {
	const random = 12 // characters
	if at := anyUUID.FindStringIndex(like); at != nil {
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
