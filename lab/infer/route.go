package infer

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/memo"
	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/lab/content"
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

var actionName = regexp.MustCompile(`^[A-Za-z][\w.-]{0,99}$`)

// routeOfAction is for an API in which a parameter or a header names the operation. Otherwise the name is empty.
func routeOfAction(header http.Header, query, body *content.Node) route {
	target := header.Get("X-Amz-Target")
	name := cmp.Or(query.Child("Action").Text(), target[strings.LastIndex(target, ".")+1:])
	if body.Kind == content.Form {
		name = cmp.Or(body.Child("Action").Text(), name)
	}
	if !actionName.MatchString(name) {
		return route{}
	}
	name = strings.Clone(name) // the tables keep it, and it may be the end of a long header
	verb, rest := naming.SplitVerb(name)
	r := route{name: name, verb: verb, noun: naming.Noun(rest)}
	r.collection = r.noun
	for _, parameter := range slices.Concat(query.Children, body.Children) {
		if r.identifies(strings.TrimSuffix(parameter.Name, ".1")) && parameter.Value != "" {
			r.target = r.noun + "/" + parameter.Value
			break
		}
	}
	return r
}

// identifies reports whether a member of this name holds the id of what the route is about, as groupId does
// for a security group.
func (r *route) identifies(member string) bool {
	owner, isID := naming.IDOwner(member)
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
			word := readWord(shortCopy(stem))
			if r.verb, r.collection, r.addsToCollection = word.verb, upTo, word.plural; word.noun != "" {
				r.parent, r.noun = r.noun, word.noun
			}
			pattern += "/" + segment
		}
		if strings.HasPrefix(suffix, ":") {
			r.verb, _ = naming.SplitVerb(suffix)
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

// shortCopy is for a name of the client's choosing that a table will keep.
func shortCopy(name string) string { return fmt.Sprintf("%.100s", name) }

// A pathWord is what a segment says that is no id. Its noun is empty if it is only a verb.
type pathWord struct {
	verb, noun string
	plural     bool
}

var readWord = memo.Of(func(stem string) pathWord {
	verb, rest := naming.SplitVerb(stem)
	switch noun := naming.Noun(naming.Words(stem)); {
	case !naming.SoundsLikeDelete(verb) && verb != "create":
		return pathWord{verb, noun, noun != strings.Join(naming.Words(stem), " ")}
	case len(rest) > 0: // a method in the path, such as CreateOrder
		return pathWord{verb: verb, noun: naming.Noun(rest)}
	}
	return pathWord{verb: verb}
})

var (
	// suffixed splits off a custom method or a format, as in 17:cancel and 17.json.
	suffixed = regexp.MustCompile(`(?s)^(.*?)(:[a-z][A-Za-z]{2,24}|\.json|\.xml|)$`)
	date     = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)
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
	return naming.LooksLikeID(segment) && (!first || !date.MatchString(segment))
}
