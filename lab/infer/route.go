package infer

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/journal"
)

// A Route is what a request's name and path say.
type Route struct {
	// Name is the operation's.
	Name string
	// Verb is the first word of the action or of the path's last segment, in lower case.
	Verb string
	// Noun is what the operation is about, in the singular: "order", "security group".
	Noun string
	// Parent is the noun before it in the path. It is the real one where the last segment is a name that was taken
	// for a word.
	Parent string
	// Target and Collection are for the fields of the same name in a [journal.Entry].
	Target, Collection string
	// AddsToCollection says that the path ends in a plural, such as orders.
	AddsToCollection bool
	// Segments are the path's, unescaped and with no suffix.
	Segments []string

	action string // the whole name of which Verb is the first word
}

// identifies reports whether a member of this name holds the id of what the route is about, as groupId does
// for a security group.
func (r *Route) identifies(member string) bool {
	owner, isID := idOwner(member)
	return isID && owner != "" && strings.HasSuffix(" "+r.Noun, " "+owner)
}

func (r *Route) setAction(action string) {
	r.action = action
	r.Verb, _ = naming.SplitVerb(action)
}

// routeOfCall goes by the name that a protocol has given the request, if it has.
func routeOfCall(q *Request, byPath Route) Route {
	call := q.Call
	if call.Operation == "" {
		return byPath
	}
	r := Route{Name: fmt.Sprintf("%.200s", call.Operation)}
	stored := call.Stored
	if stored != nil {
		r.Noun = naming.Noun(naming.Words(call.Subject))
		r.Collection = "/" + stored.Bucket
		r.Target = strings.TrimSuffix(r.Collection+"/"+stored.Key, "/")
		r.Segments = []string{stored.Bucket, stored.Key}
		return r
	}
	_, rest := naming.SplitVerb(shortCopy(call.Subject))
	r.setAction(call.Subject)
	r.Noun = naming.Noun(rest)
	r.Collection = r.Noun
	if call.Envelope { // a target is what a 404 can be about
		return r
	}
	for _, parameter := range q.Parameters {
		if r.identifies(strings.TrimSuffix(parameter.Name, ".1")) && parameter.Value != "" {
			r.Target = journal.Clip(r.Noun + "/" + parameter.Value)
			break
		}
	}
	return r
}

// routeOfPath names the operation by its method and its path, with {id} in place of each id.
func (a *API) routeOfPath(q *Request, known *Ledger) Route {
	const mostSegments = 32
	segments := segmentsOf(q.parsed.URL)
	endsInKey := slices.Contains(a.keys, lastSegment) && keyInPath(q.parsed.Request) != ""

	masked := q.parsed.URL.Path
	if known != nil {
		masked = known.Secrets.Hide(masked) // a segment with a secret is an id, and so no part of a name
	}

	r := Route{Noun: "object"}
	var pattern, path string
	for i, segment := range xslices.AtMost(segments, mostSegments) {
		stem, suffix := splitSuffix(segment)
		isSecret := !strings.Contains(masked+"/", "/"+segment+"/")
		isID := isSecret || looksLikeID(stem, i == 0) ||
			known != nil && known.has(r.Noun, stem) ||
			q.Call.IDsFollowPlurals && r.AddsToCollection && !isOnlyVerb(stem)
		switch {
		case endsInKey && i == len(segments)-1:
			pattern += "/{key}"
		case isID:
			r.passID(path, stem)
			pattern += "/{id}" + suffix
		default:
			r.passWord(path+"/"+segment, shortCopy(stem))
			pattern += "/" + segment
		}
		if strings.HasPrefix(suffix, ":") {
			r.setAction(suffix)
		}
		path += "/" + segment
		r.Segments = append(r.Segments, stem)
	}
	r.Name = fmt.Sprintf("%.20s %.200s", q.Method, pattern)
	return r
}

func (r *Route) passID(collection, id string) {
	r.setAction("")
	r.Collection = collection
	r.Target = collection + "/" + id
	r.AddsToCollection = false
}

func (r *Route) passWord(path, word string) {
	r.setAction(word)
	r.Collection = path
	words := naming.Words(word)
	isMethod := naming.SoundsLikeDelete(word) || r.Verb == "create" // such as cancel, or CreateOrder
	r.AddsToCollection = !isMethod && naming.IsPlural(strings.Join(words, " "))
	if isMethod {
		_, words = naming.SplitVerb(word)
	}
	if !isMethod || len(words) > 0 {
		r.Parent = r.Noun
		r.Noun = naming.Noun(words)
	}
}

func isOnlyVerb(word string) bool {
	_, rest := naming.SplitVerb(word)
	return len(rest) == 0 && naming.SoundsLikeRead(word)
}

// segmentsOf returns at least one.
func segmentsOf(address *url.URL) []string {
	segments := strings.Split(strings.Trim(address.EscapedPath(), "/"), "/")
	for i, segment := range segments {
		segments[i], _ = url.PathUnescape(segment) // EscapedPath is always well formed
	}
	return segments
}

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
