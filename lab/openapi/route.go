package openapi

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// A route matches the paths of one operation.
type route struct {
	base     string
	segments []segment // the base's too
	// demands are the query parameters or headers that a path such as /things?beta=true asks for.
	demands url.Values
	steps   path
}

type segment struct {
	literal string
	names   []string       // of its parameters
	pattern *regexp.Regexp // nil if it is a literal, or one parameter and no more
	greedy  bool           // it takes all the rest
}

var (
	placeholder = regexp.MustCompile(`\{[^{}]*\}`)
	notInAWord  = regexp.MustCompile(`\{[^{}]*\}|\.json$|[:()'=,@]`)
)

func newRoute(base, template string) route {
	r := route{base: base}
	if i := strings.IndexAny(template, "?#"); i >= 0 {
		r.demands, _ = url.ParseQuery(template[i+1:]) // what it can read of them
		template = template[:i]
	}
	for _, text := range split(base) {
		r.segments = append(r.segments, segment{literal: text})
	}
	for _, text := range split(template) {
		r.segments, r.steps = append(r.segments, newSegment(text)), append(r.steps, stepsOf(text)...)
	}
	return r
}

func split(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

func parameterName(braced string) string { return strings.Trim(braced, "{}+*") }

func newSegment(text string) segment {
	braced := placeholder.FindAllString(text, -1)
	if braced == nil {
		return segment{literal: text}
	}
	s := segment{greedy: len(braced) == 1 && strings.ContainsAny(braced[0], "+*")}
	for _, name := range braced {
		s.names = append(s.names, parameterName(name))
	}
	if text != braced[0] {
		between := placeholder.Split(strings.ToValidUTF8(text, ""), -1)
		for i := range between {
			between[i] = regexp.QuoteMeta(between[i])
		}
		s.pattern, _ = regexp.Compile("(?s)^" + strings.Join(between, "(.+?)") + "$") // nil only for one of absurd length
	}
	return s
}

func stepsOf(text string) (steps path) {
	done := 0
	word := func(text string) {
		if text = strings.Trim(text, ".-_ "); text != "" {
			steps = append(steps, step{word: text})
		}
	}
	for _, at := range notInAWord.FindAllStringIndex(text, -1) {
		if word(text[done:at[0]]); text[at[0]] == '{' {
			steps = append(steps, step{parameter: parameterName(text[at[0]:at[1]])})
		}
		done = at[1]
	}
	word(text[done:])
	return steps
}

// match returns the path's parameters, and a rank that is higher the more of the path is spelt out, and the earlier.
func (r *route) match(segments []string) (parameters map[string]string, rank string, ok bool) {
	if n := len(r.segments); len(segments) > n && n > 0 && r.segments[n-1].greedy {
		segments = append(slices.Clone(segments[:n-1]), strings.Join(segments[n-1:], "/"))
	}
	if !slices.EqualFunc(r.segments, segments, func(s segment, text string) bool { return s.names != nil || s.literal == text }) {
		return nil, "", false
	}
	parameters = map[string]string{}
	for i, s := range r.segments {
		values, mark := segments[i:i+1], "1"
		if s.names == nil {
			mark = "3"
		} else if s.pattern != nil {
			if values, mark = s.pattern.FindStringSubmatch(segments[i]), "2"; values == nil {
				return nil, "", false
			}
			values = values[1:]
		}
		for j, name := range s.names {
			parameters[name] = values[min(j, len(values)-1)]
		}
		rank += mark
	}
	return parameters, rank + strings.Repeat("0", len(r.demands)), true
}

func (r *route) isDemandedBy(request *http.Request) bool {
	for name, values := range r.demands {
		if request == nil {
			return false
		}
		query := request.URL.Query()
		if sent := slices.Concat(query[name], request.Header.Values(name)); len(sent) == 0 || values[0] != "" && sent[0] != values[0] && !placeholder.MatchString(values[0]) {
			return false
		}
	}
	return true
}
