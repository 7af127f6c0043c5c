package openapi

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi/source"
)

// This file is for a path parameter that spans several segments. A spec writes one as /v1/{name=shelves/*}, or as
// /v1/{name} with the pattern shelves/[^/]+. Both are routed as /v1/shelves/{shelf}.

// A Span is the steps of a path, from the first up to the one past the last, that the spec writes as one parameter.
// Its zero value is none.
type Span struct{ From, To int }

var (
	wildcards  = strings.NewReplacer("[^/]+", "*", `[^\/]+`, "*", ".+", "**", `\/`, "/", "^", "", "$", "")
	spannedWay = regexp.MustCompile(`^[A-Za-z]\w*(/([A-Za-z]\w*|\*))*/(\*|\*\*|[A-Za-z]\w*)$`)
)

// spellOutSpan gives the operation a route with the segments that its first such parameter stands for.
func (op *Operation) spellOutSpan(parameters []*source.Node) {
	for _, at := range placeholder.FindAllStringIndex(op.Path, -1) {
		name, way, isWritten := strings.Cut(op.Path[at[0]+1:at[1]-1], "=")
		if !isWritten {
			way = wildcards.Replace(patternOf(parameters, name))
		}
		if !strings.Contains(way, "/*") || !spannedWay.MatchString(way) {
			continue
		}
		before := op.Path[:at[0]]
		op.route = newRoute(op.base, before+spellOut(way)+op.Path[at[1]:])
		op.Span.From = len(newRoute("", before).steps)
		op.Span.To = op.Span.From + len(split(way))
		spanning := op.Parameter(infer.InPath, name)
		op.Parameters = xslices.Without(op.Parameters, func(p *Parameter) bool { return p == spanning })
		return
	}
}

func patternOf(parameters []*source.Node, name string) string {
	p := xslices.First(parameters, func(p *source.Node) bool { return p.Get("name").Text() == name })
	return cmp.Or(p.Get("schema", "pattern"), p.Get("pattern")).Text()
}

// spellOut names each wildcard for the word before it.
func spellOut(way string) string {
	segments := split(way)
	for i, segment := range segments {
		if !strings.HasPrefix(segment, "*") {
			continue
		}
		name := naming.Singular(parameterName(segments[i-1]))
		if name == parameterName(segments[i-1]) || slices.Contains(segments, "{"+name+"}") {
			name += strconv.Itoa(i)
		}
		segments[i] = "{" + name + segment[1:] + "}" // what is left of ** makes it greedy
	}
	return strings.Join(segments, "/")
}

var escapedSlashes = strings.NewReplacer("%2F", "/", "%2f", "/")

// findSpanned is for a client that escapes the slashes in such a parameter, as in any other. It may return nil.
func (s *Spec) findSpanned(method, escapedPath string, r *http.Request) *Match {
	plain := escapedSlashes.Replace(escapedPath)
	if plain == escapedPath {
		return nil
	}
	match := s.find(method, plain, r)
	if match == nil || match.Span.To == 0 {
		return nil
	}
	return match
}
