// Package secret decides what is secret, for the journal, the console, the logs and the reports. It knows a secret
// by its name, by its form, or because it has met it before. It matches text and does not parse it, since a body
// may be malformed or cut short.
//
// A regular expression takes a hundred times as long as a search for a word, and most text holds no secret. So
// each pattern runs only where the text has one of its signs: a word that all its matches contain.
package secret

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Mask is shown in place of a secret.
const Mask = "***"

// Hide masks the secrets that have a telling name or form. A [Masker] also masks them where they come back.
func Hide(text string) string { return masked(text, find(text, nil)) }

// HideID is [Hide] for an id or a path. Two that differ still do.
func HideID(id string) string {
	hidden := Hide(id)
	if hidden == id {
		return id
	}
	return strings.Replace(hidden, Mask, StandIn(id), 1)
}

// StandIn replaces an id that is a secret too, and still tells it from others.
func StandIn(id string) string { return fmt.Sprintf("%s%.6x", Mask, sha256.Sum256([]byte(id))) }

// In returns the secrets that [Hide] masks and that are worth looking for in other text.
func In(text string) (secrets []string) {
	for _, s := range find(text, nil) {
		if !s.inPlace {
			secrets = append(secrets, s.of(text))
		}
	}
	return secrets
}

// A span is the place of a secret in a text.
type span struct {
	start, end int
	// name says what the secret is, such as "password". It may be empty.
	name string
	// inPlace is true of a value that may well be ordinary elsewhere, so that it is masked only here.
	inPlace bool
}

func (s span) of(text string) string { return text[s.start:s.end] }

func (s span) movedBy(offset int) span {
	s.start += offset
	s.end += offset
	return s
}

// find returns the secrets in a text, be they escaped or not. The spans may overlap, and are in no order.
func find(text string, known []string) (spans []span) {
	for r := range readings(text) {
		for _, s := range findAsWritten(r.text, known) {
			s.start = r.origin(s.start)
			s.end = r.origin(s.end)
			spans = append(spans, s)
		}
	}
	return spans
}

func findAsWritten(text string, known []string) []span {
	signs := sieveOf(text)
	spans := slices.Concat(findByName(text, &signs), findByForm(text, &signs), findCards(text))
	spans = slices.DeleteFunc(spans, func(s span) bool { return isBlank(s.of(text)) })
	return append(spans, findKnown(text, known)...)
}

func findKnown(text string, known []string) (spans []span) {
	for _, secret := range known {
		for at := index(text, secret, 0); at >= 0; at = index(text, secret, at+len(secret)) {
			spans = append(spans, span{start: at, end: at + len(secret), inPlace: true})
		}
	}
	if strings.Contains(text, ellipsis) {
		spans = append(spans, findCutShort(text, known)...)
	}
	return spans
}

// ellipsis ends our excerpts.
const ellipsis = "…"

// findCutShort finds the start of a known secret at the end of an excerpt.
func findCutShort(text string, known []string) (spans []span) {
	for _, secret := range known {
		lead := secret[:shortestGiven]
		for start := index(text, lead, 0); start >= 0; {
			end := start
			for end < len(text) && end-start < len(secret) && text[end] == secret[end-start] {
				end++
			}
			if strings.HasPrefix(text[end:], ellipsis) {
				spans = append(spans, span{start: start, end: end, inPlace: true})
			}
			start = index(text, lead, end)
		}
	}
	return spans
}

// index is [strings.Index] from an offset on.
func index(text, word string, from int) int {
	at := strings.Index(text[from:], word)
	if at < 0 {
		return -1
	}
	return from + at
}

// reference matches what only says where a secret comes from: $TOKEN, ${token}, $(cat token), or our {token}.
var reference = regexp.MustCompile(`^(?:\$(?:[A-Z_]+\d{0,2}|\d|\{\w+(?::?[-?].*)?\}?|\([a-z].*)|\{(?:url|token|project|api)\})$`)

// isBlank reports whether a value that stands where a secret would has nothing to hide.
func isBlank(value string) bool {
	value = strings.TrimSpace(value)
	if strings.Trim(value, "*") == "" {
		return true
	}
	if value[0] != '$' && value[0] != '{' {
		return false
	}
	return reference.MatchString(value) || lowerCaseVariable.MatchString(value) && IsName(value[1:])
}

var lowerCaseVariable = regexp.MustCompile(`^\$[a-z_]+$`)

// merged returns the spans in order, with those that overlap joined.
func merged(spans []span) (joined []span) {
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	for _, s := range spans {
		last := len(joined) - 1
		if last < 0 || s.start >= joined[last].end {
			joined = append(joined, s)
			continue
		}
		joined[last].end = max(joined[last].end, s.end)
		joined[last].name = cmp.Or(joined[last].name, s.name)
	}
	return joined
}

// beforeJSONValue matches the text before a member's number or list, or before a number in that list.
var beforeJSONValue = regexp.MustCompile(`[^\\]"\s*:\s*(?:\[[\d\s,]*)?$`)

// masked replaces the spans, and leaves JSON valid.
func masked(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, s := range merged(spans) {
		out.WriteString(text[done:s.start])
		if (isDigit(text[s.start]) || text[s.start] == '[') && beforeJSONValue.MatchString(before(text, s.start)) {
			out.WriteString(`"` + Mask + `"`)
		} else {
			out.WriteString(Mask)
		}
		done = s.end
	}
	out.WriteString(text[done:])
	return out.String()
}

// before returns enough of what precedes an offset to tell what stands there.
func before(text string, at int) string { return text[max(0, at-longestName):at] }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isAlphanumeric(c byte) bool { return isDigit(c) || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }
