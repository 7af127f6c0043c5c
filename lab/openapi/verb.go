package openapi

import (
	"net/http"
	"slices"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file tells a verb from a noun. /search-users is a read, and /search-indexes is a collection.

var (
	// nounVerbs are the verbs of reading that may also start a noun.
	nounVerbs = []string{"search", "query", "list", "read", "find"}
	// listEndings after a collection's path, and itemEndings after an item's, only ask for what is there.
	listEndings = []string{"json", "list", "all", "index"}
	itemEndings = []string{"json", "inspect", "info", "details", "detail", "show", "get"}
)

// endsInReadVerb reports whether a path's last step is a verb that only reads.
func (v *survey) endsInReadVerb(at path) bool {
	return !at.endsInParameter() && naming.SoundsLikeRead(at.lastWord()) && !v.holdsObjects(at)
}

// endsInSearch reports whether a GET of the path picks among the objects of another.
func (v *survey) endsInSearch(at path) bool {
	verb, _ := naming.SplitVerb(at.lastWord())
	isEnding := isOneOf(at.lastWord(), listEndings) && v.hasItems[at.parent().key()]
	return v.endsInReadVerb(at) || (verb == "find" || isEnding) && !v.holdsObjects(at)
}

// holdsObjects reports whether the operations at a path and under it are a collection's, whatever its word sounds like.
func (v *survey) holdsObjects(at path) bool {
	writesItems := func(method string) bool { return v.has(method, at.item()) }
	if slices.ContainsFunc([]string{http.MethodPut, http.MethodPatch, http.MethodDelete}, writesItems) {
		return true
	}
	hasItems := v.hasItems[at.key()]
	verb, _ := naming.SplitVerb(at.lastWord())
	mayBeNoun := naming.IsPlural(at.lastWord()) && isOneOf(verb, nounVerbs)
	post := v.operation(http.MethodPost, at)
	switch {
	case post == nil:
		return mayBeNoun && v.listWords[at.lastWord()]
	case post.HasStatus(http.StatusCreated) || post.HasStatus(http.StatusAccepted) || post.says(makingVerbs...):
		return mayBeNoun || hasItems || naming.IsPlural(at.lastWord()) && v.isList(at)
	}
	made := post.Success.Schema
	noun := nounOf(at)
	makesOne := hasID(made.At(findObject(made, noun)...), noun)
	return mayBeNoun && !isListOfMany(made, noun) && (hasItems || v.isList(at) && makesOne)
}

// isNamedAsRead reports whether the operationId starts with a verb that only reads. It passes over a collection's name
// at its start, as in searchIndexesCreate.
func (v *survey) isNamedAsRead(op *Operation) bool {
	if op.node.Get("operationId") == nil || !naming.SoundsLikeRead(op.Name) {
		return false
	}
	for i, s := range op.steps {
		noun := naming.Words(s.word)
		start := op.words()[:min(len(noun), len(op.words()))]
		if len(noun) > 0 && naming.Noun(start) == naming.Noun(noun) && v.holdsObjects(op.steps[:i+1]) {
			return false
		}
	}
	return true
}

// guessByEnding is for an API that reads /boxes at /boxes/json, and /boxes/{id} at /boxes/{id}/json.
func (v *survey) guessByEnding(op *Operation) (g guess, found bool) {
	word := op.steps.lastWord()
	parent := op.steps.parent()
	if len(parent) == 0 || v.has(http.MethodGet, parent) || v.hasItems[op.steps.key()] || !v.isAlone(op) {
		return g, false
	}
	shown := op.Success.Schema
	noun := nounOf(parent)
	if !parent.endsInParameter() {
		_, lists := findList(shown, noun, true)
		isCollection := v.hasItems[parent.key()] || v.has(http.MethodPost, parent.with("create"))
		g = guess{role: List, at: parent, why: "it is a GET of a collection's /" + word}
		return g, isOneOf(word, listEndings) && isCollection && (lists || op.Success.IsUntyped())
	}
	item := shown.At(findObject(shown, noun)...)
	isItem := shown.Is(schema.Object) && idMember(item, noun, xslices.Last(parent).parameter) != ""
	g = guess{role: Get, at: v.listOf(parent), why: "it is a GET of an item's /" + word}
	return g, isOneOf(word, itemEndings) && isItem
}
