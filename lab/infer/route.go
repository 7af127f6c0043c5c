package infer

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/jinzhu/inflection"
)

// This file names a request's operation.

// A route is what a request's name and path say.
type route struct {
	name string
	// verb is the first word of the action or of the path's last segment, in lower case.
	verb string
	// noun is what the operation is about, in the singular: "order", "security group".
	noun string
	// parent is the noun before it in the path. It is the real one where the last segment is a name that was taken for a word.
	parent             string
	target, collection string
	addsToCollection   bool     // the path ends in a plural, such as orders
	segments           []string // of the path, unescaped
}

var (
	wordPattern = regexp.MustCompile(`[A-Z]+[a-z0-9]*|[a-z0-9]+`)
	actionName  = regexp.MustCompile(`^[A-Za-z][\w.-]{0,99}$`)
)

// words splits a name in any style, such as createVpc or create_vpc, into lower-case words.
var words = remember(func(name string) []string {
	all := wordPattern.FindAllString(name, 16)
	for i := range all {
		all[i] = strings.ToLower(all[i])
	}
	return slices.Clip(all)
})

// plain is a name in lower case, with no separators.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

func splitVerb(name string) (verb string, rest []string) {
	all := words(name)
	if len(all) > 1 && (all[0] == "batch" || all[0] == "bulk") {
		all = all[1:]
	}
	if len(all) == 0 {
		return "", nil
	}
	return all[0], all[1:]
}

var singular = remember(inflection.Singular)

// Singular is [inflection.Singular], which tries some hundred patterns on a word, with its results kept.
func Singular(word string) string { return singular(word) }

func nounOf(words []string) string { return cmp.Or(singular(strings.Join(words, " ")), "object") }

// routeOfAction is for an API in which a parameter or a header names the operation. Otherwise the name is empty.
func routeOfAction(header http.Header, query, body *node) route {
	target := header.Get("X-Amz-Target")
	name := cmp.Or(query.child("Action").text(), target[strings.LastIndex(target, ".")+1:])
	if body.kind == form {
		name = cmp.Or(body.child("Action").text(), name)
	}
	if !actionName.MatchString(name) {
		return route{}
	}
	verb, rest := splitVerb(name)
	r := route{name: name, verb: verb, noun: nounOf(rest)}
	r.collection = r.noun
	for _, parameter := range slices.Concat(query.children, body.children) {
		if r.identifies(strings.TrimSuffix(parameter.name, ".1")) && parameter.value != "" {
			r.target = r.noun + "/" + parameter.value
			break
		}
	}
	return r
}

// identifies reports whether a member of this name holds the id of what the route is about, as groupId does
// for a security group.
func (r *route) identifies(member string) bool {
	owner, isID := idOwner(member)
	return isID && owner != "" && strings.HasSuffix(" "+r.noun, " "+owner)
}

func routeOfPath(method, escaped string, known *Ledger) route {
	r := route{noun: "object"}
	var pattern, seen string
	for segment := range strings.SplitSeq(strings.Trim(escaped, "/"), "/") {
		segment, _ = url.PathUnescape(segment) // EscapedPath is always well formed
		stem, suffix := splitSuffix(segment)
		upTo := seen + "/" + segment
		if looksLikeID(stem, pattern == "") || known.has(r.noun, stem) {
			r.verb, r.collection, r.target, r.addsToCollection = "", seen, strings.TrimSuffix(upTo, suffix), false
			pattern += "/{id}" + suffix
		} else {
			word := readWord(stem)
			if r.verb, r.collection, r.addsToCollection = word.verb, upTo, word.plural; word.noun != "" {
				r.parent, r.noun = r.noun, word.noun
			}
			pattern += "/" + segment
		}
		if strings.HasPrefix(suffix, ":") {
			r.verb, _ = splitVerb(suffix)
		}
		seen = upTo
		if r.segments = append(r.segments, stem); len(r.segments) == mostSegments {
			break
		}
	}
	r.name = fmt.Sprintf("%.20s %.200s", method, pattern)
	return r
}

const mostSegments = 32

// A pathWord is what a segment says that is no id. Its noun is empty if it is only a verb.
type pathWord struct {
	verb, noun string
	plural     bool
}

var readWord = remember(func(stem string) pathWord {
	verb, rest := splitVerb(stem)
	switch noun := nounOf(words(stem)); {
	case !slices.Contains(deleteVerbs, verb) && verb != "create":
		return pathWord{verb, noun, noun != strings.Join(words(stem), " ")}
	case len(rest) > 0: // a method in the path, such as CreateOrder
		return pathWord{verb: verb, noun: nounOf(rest)}
	}
	return pathWord{verb: verb}
})

var (
	// suffixed splits off a custom method or a format, as in 17:cancel and 17.json.
	suffixed = regexp.MustCompile(`(?s)^(.*?)(:[a-z][A-Za-z]{2,24}|\.json|\.xml|)$`)
	date     = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)
	// fixedWord matches a version, and words with a few digits, such as oauth2, ipv6-pools and x509.
	fixedWord = regexp.MustCompile(`^(?:v\d+(?:\.\d+)*(?:[a-z]+\d*)?|\d\.\d|(?:[A-Za-z]+[-_.])*(?:[a-z]*[g-z][a-z]*\d{1,3}|ec2|\dfa|\dds?|k8s|i18n)(?:[-_.][A-Za-z]+)*)$`)
	ordinary  = regexp.MustCompile(`^[A-Za-z_.$~-]*$`)
	// randomLetters matches the ids that happen to have no digit: cus_NffrFeUfNVxHib, or hexadecimal ones.
	randomLetters = regexp.MustCompile(`^[a-z]+_(?:[a-z]+_)?[a-z]*(?:[A-Z][a-z]*){3,}$|^(?:[a-z]+[-_])?[a-f]{8,}$|[A-Z]{2}[a-z]+[A-Z]{2}|^[A-Z]{16,}$`)
)

func splitSuffix(segment string) (stem, suffix string) {
	if !strings.ContainsAny(segment, ":.") {
		return segment, ""
	}
	parts := suffixed.FindStringSubmatch(segment)
	return parts[1], parts[2]
}

// looksLikeID takes a date in a path's first segment for the API's version.
func looksLikeID(segment string, first bool) bool {
	return uuid.Validate(segment) == nil || hasFormOfID(segment) && (!first || !date.MatchString(segment))
}

var hasFormOfID = remember(func(segment string) bool {
	return !fixedWord.MatchString(segment) && (!ordinary.MatchString(segment) || randomLetters.MatchString(segment))
})
