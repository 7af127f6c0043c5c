package core

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/onceplane/onceplane/resources/db/store"
)

// A Search asks for one numbered page of the resources under a parent, for an API that pages by number
// and tells the total. A nil list narrows nothing, and any other must hold the resource's value.
type Search struct {
	Parent               string
	IDs, Names, Statuses []string
	// Wildcards lets a * in one of the Names stand for any text.
	Wildcards bool
	// Page counts from 1.
	Page, Size int
	// Brief leaves out the fields from the [Kind.Bulk] on, and does not read them.
	Brief bool
}

// maxBrief is the most characters that a document may have before its [Kind.Bulk].
const maxBrief = 64 << 10

// Search returns the page, newest first, and how many resources match in all. The items are copies.
func (k *Kind[T]) Search(tx *Tx, s Search) (items []T, total int, err error) {
	matching := store.ListOf(k.Type, s.Parent)
	matching.IDs = s.IDs
	matching.Statuses = s.Statuses
	matching.Names = s.namePatterns()
	total, err = tx.Store.CountResources(matching)
	if err != nil || s.Size == 0 {
		return nil, total, err
	}
	brief := s.Brief && k.Bulk != ""
	if brief {
		matching.Head = maxBrief
	}
	matching.Window = store.Window{Descending: true, Skip: max(0, (s.Page-1)*s.Size), Limit: s.Size}
	documents, err := tx.Store.ResourceDocuments(matching)
	if err != nil {
		return nil, 0, err
	}
	items = make([]T, len(documents))
	for i, document := range documents {
		text := document.JSON
		// No string can hold this text, as its quotes would be escaped.
		head, _, found := bytes.Cut(text, []byte(`,"`+k.Bulk+`":`))
		if brief && found {
			text = slices.Concat(head, []byte("}"))
		}
		if err := json.Unmarshal(text, &items[i]); err != nil {
			return nil, 0, err
		}
	}
	return items, total, nil
}

func (s Search) namePatterns() []store.Pattern {
	if s.Names == nil {
		return nil
	}
	patterns := make([]store.Pattern, len(s.Names))
	for i, name := range s.Names {
		patterns[i] = store.Pattern{name}
		if s.Wildcards {
			patterns[i] = strings.Split(name, "*")
		}
	}
	return patterns
}
