package secret

import (
	"regexp"
	"strings"
)

// This file finds the value that goes with a secret's name.

// A syntax is one way to write a name and its value.
type syntax struct {
	// follows holds the characters that can come right after the name.
	follows string
	// before and after match around the name. The value is the first group of after that matches.
	before, after *regexp.Regexp
	// accepts tells a secret from ordinary words, for a syntax that both are written in.
	accepts func(name, value string) bool
	inPlace bool
}

const jsonString = `"((?:[^"\\]|\\.?)*)`

var pattern = regexp.MustCompile

var syntaxes = []syntax{
	// JSON: a string; a number or a list; an object with a value; a name beside its value
	{follows: `"`, after: pattern(`^"\s*(?::|=>)\s*` + jsonString)},
	{follows: `"`, after: pattern(`^"\s*:\s*(\d[\d.]*|\[\s*["\d][^\]{]*\]?)`), inPlace: true},
	{follows: `"`, after: pattern(`^"\s*:\s*\{[^{}]*?"value"\s*:\s*` + jsonString)},
	{follows: `"`, after: pattern(`^"\s*,\s*"(?i:value)"\s*:\s*` + jsonString)},
	// an attribute, GraphQL, or a program's source
	{follows: `:= `, after: pattern(`^ ?[:=] *"([^",}\]\\](?:[^"\\\n]|\\.)*)`)},
	{follows: `:= '`, after: pattern(`^'? ?[:=] *'([^',}\]\s][^'\n]*)`)},
	// a form, a query or a variable
	{follows: "=", after: pattern(`^=([^&"'\s<;\\]+)`)},
	// XML
	{
		follows: "> \t\r\n", before: pattern(`<(?:\w+:)?$`),
		after: pattern(`^(?:\s[^<>]*)?>(?:<!\[CDATA\[)?(?:([^<]+?)(?:\]\]>)?</|([^<\s]+)$)`),
	},
	// multipart
	{
		follows: `"`, before: pattern(`\bname="$`),
		after: pattern(`(?s)^"(?:; *filename="[^"]*")?\r?\n(?:[\w-]+:[^\n]*\n)*\r?\n(.*?)(?:\r?\n--|$)`),
	},
	// a header, or a line of YAML
	{
		follows: ":", before: pattern(`(?:^|\n)[ \t<>-]*$`), after: pattern(`^: +([^\s"'][^\r\n]*)`),
		accepts: isNoComplaint, inPlace: true,
	},
	// the same within a line
	{follows: ":", after: pattern(`^: *(?:` + schemes + ` )?([^\s"'\\,;/{\[][^\s"'\\,;]*)`), accepts: isRandomAndNoBareKey},
	// a flag
	{follows: " ", before: pattern(`(?:^|\s)$`), after: pattern(`^ +([^\s"'-][^\s"']*)`), accepts: isRandomAfterFlag},
	// a path
	{follows: "/", before: pattern(`/$`), after: pattern(`^/([\w.~%+=:-]+)`), accepts: isRandomInPath},
}

// complaint matches what an error says of a field, as in "password: is required."
var complaint = pattern(`^[A-Za-z][a-z]* .*[.?]$|^(?:is|must|required|invalid|missing|expired)(?: |$)`)

func isNoComplaint(_, value string) bool { return Scheme(value) != "" || !complaint.MatchString(value) }

func isRandomAndNoBareKey(name, value string) bool { return name != bareKey && looksRandom(value) }

func isRandomAfterFlag(name, value string) bool {
	return strings.HasPrefix(name, "--") && looksRandom(value)
}

// secretSegment matches a name in the singular. What follows /tokens or /keys is an id.
var secretSegment = pattern(`(?i)(?:key|token|secret|password)$`)

func isRandomInPath(name, value string) bool {
	return secretSegment.MatchString(name) && looksRandom(value)
}

// ordinary matches words such as refresh, getAccessToken and "Expired.", a version, and a short number.
var ordinary = pattern(`^(?:[A-Za-z][a-z]{0,15}(?:[-_.][a-z]{1,15}|[A-Z][a-z]{1,15})*[.:)]?|v\d[\w.]{0,8}|\d{0,9})$`)

func looksRandom(value string) bool {
	return len(value) >= shortestGiven && !ordinary.MatchString(value)
}

func findByName(text string, signs *sieve) (spans []span) {
	lower := ""
	for _, sign := range nameSigns {
		if !signs.mayHave(sign) {
			continue
		}
		if lower == "" {
			lower = lowerASCII(text)
		}
		for at := index(lower, sign, 0); at >= 0; {
			name := nameAround(text, at, at+len(sign))
			next := name.end
			for _, value := range valuesOf(name, text) {
				spans = append(spans, value)
				next = max(next, value.end)
			}
			at = index(lower, sign, next)
		}
	}
	return spans
}

// lowerASCII keeps each byte at its offset, unlike [strings.ToLower].
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}

func isInName(c byte) bool { return isAlphanumeric(c) || strings.IndexByte("_-.[]%", c) >= 0 }

// nameAround widens a sign to the name that it is part of. A name in quotes may have spaces.
func nameAround(text string, start, end int) span {
	name := widen(text, span{start: start, end: end}, isInName)
	phrase := widen(text, name, func(c byte) bool { return c == ' ' || isInName(c) })
	if strings.HasSuffix(text[:phrase.start], `"`) && strings.HasPrefix(text[phrase.end:], `":`) {
		return phrase
	}
	return name
}

func widen(text string, s span, belongs func(byte) bool) span {
	first := max(0, s.start-longestName)
	for s.start > first && belongs(text[s.start-1]) {
		s.start--
	}
	last := min(len(text), s.end+longestName)
	for s.end < last && belongs(text[s.end]) {
		s.end++
	}
	return s
}

// valuesOf returns what each syntax takes for the name's value, if the name is a secret's.
func valuesOf(at span, text string) (values []span) {
	name := at.of(text)
	rest := text[at.end:]
	if rest == "" || !IsName(name) {
		return nil
	}
	for _, s := range syntaxes {
		if strings.IndexByte(s.follows, rest[0]) < 0 || s.before != nil && !s.before.MatchString(before(text, at.start)) {
			continue
		}
		value, found := firstGroup(s.after.FindStringSubmatchIndex(rest))
		if !found || s.accepts != nil && !s.accepts(name, value.of(rest)) {
			continue
		}
		value.start += len(Scheme(value.of(rest)))
		value.name = name
		value.inPlace = s.inPlace || name == bareKey && len(value.of(rest)) < shortestKey
		values = append(values, value.movedBy(at.end))
	}
	return values
}

// firstGroup returns the first group that took part in a match.
func firstGroup(match []int) (group span, found bool) {
	for i := 2; i < len(match); i += 2 {
		if match[i] >= 0 {
			return span{start: match[i], end: match[i+1]}, true
		}
	}
	return span{}, false
}
