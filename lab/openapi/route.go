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
	// rank is higher the more of the path is spelt out, and the earlier. It has a digit for each segment.
	rank string
	// selectors are the query parameters or headers that a path such as /files?beta=true asks for.
	selectors url.Values
	steps     path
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
	end := strings.IndexAny(template, "?#")
	if end >= 0 {
		r.selectors, _ = url.ParseQuery(template[end+1:]) // what it can read of them
		template = template[:end]
	}
	for _, text := range split(base) {
		r.segments = append(r.segments, segment{literal: text})
	}
	for _, text := range split(template) {
		r.segments = append(r.segments, newSegment(text))
		r.steps = append(r.steps, stepsOf(text)...)
	}
	for _, s := range r.segments {
		r.rank += s.rank()
	}
	r.rank += strings.Repeat("0", len(r.selectors))
	return r
}

func (s segment) rank() string {
	switch {
	case s.names == nil:
		return "3"
	case s.pattern != nil:
		return "2"
	}
	return "1"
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
		// Of two parameters in a row, the second starts with the mark of its style.
		pattern := strings.ReplaceAll(strings.Join(between, "(.+?)"), "(.+?)(", "(.[^;.]*)(")
		s.pattern, _ = regexp.Compile("(?s)^" + pattern + "$") // nil only if it is huge
	}
	return s
}

func stepsOf(text string) (steps path) {
	done := 0
	addWord := func(text string) {
		text = strings.Trim(text, ".-_ ")
		if text != "" {
			steps = append(steps, step{word: text})
		}
	}
	for _, at := range notInAWord.FindAllStringIndex(text, -1) {
		addWord(text[done:at[0]])
		if text[at[0]] == '{' {
			steps = append(steps, step{parameter: parameterName(text[at[0]:at[1]])})
		}
		done = at[1]
	}
	addWord(text[done:])
	return steps
}

// match returns the path's parameters.
func (r *route) match(segments []string) (parameters map[string]string, ok bool) {
	end := len(r.segments) - 1
	if end >= 0 && len(segments) > len(r.segments) && r.segments[end].greedy {
		segments = append(slices.Clone(segments[:end]), strings.Join(segments[end:], "/"))
	}
	mayMatch := func(s segment, text string) bool { return s.names != nil || s.literal == text }
	if !slices.EqualFunc(r.segments, segments, mayMatch) {
		return nil, false
	}
	parameters = map[string]string{}
	for i, s := range r.segments {
		values := segments[i : i+1]
		if s.pattern != nil {
			found := s.pattern.FindStringSubmatch(segments[i])
			if found == nil {
				return nil, false
			}
			values = found[1:]
		}
		for j, name := range s.names {
			parameters[name] = values[min(j, len(values)-1)]
		}
	}
	return parameters, true
}

func (r *route) isSelectedBy(request *http.Request) bool {
	for name, values := range r.selectors {
		if request == nil {
			return false
		}
		sent := slices.Concat(request.URL.Query()[name], request.Header.Values(name))
		anyWillDo := values[0] == "" || placeholder.MatchString(values[0])
		if len(sent) == 0 || !anyWillDo && sent[0] != values[0] {
			return false
		}
	}
	return true
}
