package openapi

import (
	"slices"
	"strings"
)

// A step is a word or a parameter of a path. /{name}:cancel has two, and the .json of /{id}.json is in none.
type step struct{ word, parameter string }

type path []step

// key is the same for two paths that differ only in the names of their parameters.
func (p path) key() string {
	var text strings.Builder
	for _, s := range p {
		text.WriteString("/" + s.word)
	}
	return text.String()
}

func (p path) String() string {
	var text strings.Builder
	for _, s := range p {
		text.WriteString("/" + s.word)
		if s.word == "" {
			text.WriteString("{" + s.parameter + "}")
		}
	}
	return text.String()
}

func (p path) endsInParameter() bool { return len(p) > 0 && p[len(p)-1].word == "" }

func (p path) startsWith(prefix path) bool {
	sameWord := func(a, b step) bool { return a.word == b.word }
	return len(p) >= len(prefix) && slices.EqualFunc(p[:len(prefix)], prefix, sameWord)
}

// parent is the path without its last step, if it has one.
func (p path) parent() path { return p[:max(0, len(p)-1)] }

// with is the path with one more word.
func (p path) with(word string) path { return append(slices.Clip(p), step{word: word}) }

// item is the path with one more parameter.
func (p path) item() path { return p.with("") }

// scope is the path up to its last parameter.
func (p path) scope() path {
	for len(p) > 0 && !p.endsInParameter() {
		p = p.parent()
	}
	return p
}

// lastWord is empty for a path that has none.
func (p path) lastWord() string {
	for _, s := range slices.Backward(p) {
		if s.word != "" {
			return s.word
		}
	}
	return ""
}

// beforeVerb is what an action's path acts on: /key, for /key/rotate and for /key/actions/rotate.
func (p path) beforeVerb() path {
	p = p.parent()
	if len(p) > 1 && p[len(p)-1].word == "actions" {
		return p.parent()
	}
	return p
}
