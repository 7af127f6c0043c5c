package store

import (
	"strings"
	"unicode/utf8"
)

// A Window is part of a list. Its zero value is all of it, oldest first.
//
// A row's Seq is its position: above 0, higher for a newer row, and never given to another.
type Window struct {
	Descending bool
	// After is the position that the window starts behind, or 0.
	After int64
	// Limit is 0 for none.
	Skip, Limit int
	// MostBytes, unless it is 0, ends the documents with the one that takes their sum to it. Later rows are still
	// listed, but need not have theirs.
	MostBytes int
}

// A Document is a row of a list that is read for its JSON.
type Document struct {
	Seq  int64
	JSON []byte
}

// A Pattern matches a text that is made of its parts, in order, with anything between them. Case counts.
// So Pattern{"a"} matches only a, and Pattern{"a", ""} whatever starts with a.
type Pattern []string

// Containing matches a text that has this one anywhere.
func Containing(text string) Pattern { return Pattern{"", text, ""} }

// Matches reports whether the text fits.
func (p Pattern) Matches(text string) bool {
	if len(p) == 1 {
		return text == p[0]
	}
	text, found := strings.CutPrefix(text, p[0])
	for _, part := range p[1 : len(p)-1] {
		if found {
			_, text, found = strings.Cut(text, part)
		}
	}
	return found && strings.HasSuffix(text, p[len(p)-1])
}

// IsText reports whether s can be stored as an id or a status. PostgreSQL takes no NUL, and nothing but UTF-8.
// A query may hold any string: one that is no text matches nothing.
func IsText(s string) bool { return utf8.ValidString(s) && !strings.ContainsRune(s, 0) }
