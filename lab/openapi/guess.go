package openapi

import (
	"net/http"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/lab/protocol"
)

// This file guesses an operation's role from its method, its path and the paths beside it.

func (v *survey) guess(op *Operation) guess {
	reads, why := v.isRead(op)
	switch {
	case reads && op.Method != http.MethodGet:
		return guess{role: Read, why: why}
	case !reads && (op.Method == http.MethodGet || op.Method == http.MethodHead):
		return guess{role: Action, why: why}
	case !reads && op.isEndpoint():
		return guess{role: Action, why: "it is an endpoint of GraphQL or JSON-RPC"}
	case op.steps.endsInParameter():
		return v.guessOnItem(op)
	case reads:
		return v.guessGet(op)
	}
	return v.guessWrite(op)
}

func (v *survey) isRead(op *Operation) (reads bool, why string) {
	if reads, corrected := v.corrections.Corrected(op.Name); corrected {
		return reads, "--read or --write says so"
	}
	last := ""
	if !op.steps.endsInParameter() {
		last = op.steps.lastWord()
	}
	named := op.node.Get("operationId") != nil && naming.SoundsLikeRead(op.Name)
	switch {
	case infer.IsReadMethod(op.Method):
		return true, "it is a " + op.Method
	case op.Input().Member("grant_type") != nil || infer.IsTokenRoute(op.Path):
		op.GivesToken = true
		return true, "it asks for an OAuth token"
	case op.responses["201"] != nil, op.responses["202"] != nil, op.isEndpoint():
		return false, ""
	case op.Method == http.MethodPost && (named || naming.SoundsLikeRead(last) && !isOneOf(op.verb(), makingVerbs)):
		op.readByName = true
		return true, "its name or its path starts with a verb that only reads"
	}
	return false, ""
}

// isEndpoint reports whether the operation carries those of GraphQL or JSON-RPC.
func (op *Operation) isEndpoint() bool {
	has := func(member string) bool { return op.Input().Member(member) != nil }
	return protocol.IsGraphQLPath(op.Path) || has("jsonrpc") || has("query") && has("operationName")
}

// verb is the first word of its operationId.
func (op *Operation) verb() string {
	if words := naming.Words(op.node.Get("operationId").Text()); len(words) > 0 {
		return words[0]
	}
	return ""
}

// says reports whether its operationId has one of the words.
func (op *Operation) says(words ...string) bool {
	return slices.ContainsFunc(naming.Words(op.node.Get("operationId").Text()), func(word string) bool { return slices.Contains(words, word) })
}

func isOneOf(word string, words []string) bool { return slices.Contains(words, strings.ToLower(word)) }

var makingVerbs = []string{"create", "add", "new", "insert", "register"}

// listOf is the path of the list that an item is in. An id may take several parameters, as in /repos/{owner}/{repo}.
func (v *survey) listOf(item path) path {
	list := item[:len(item)-1]
	for list.endsInParameter() && v.byPath[list.key()] == nil {
		list = list[:len(list)-1]
	}
	return list
}

func (v *survey) operation(method string, at path) *Operation {
	if i := slices.IndexFunc(v.byPath[at.key()], func(op *Operation) bool { return op.Method == method }); i >= 0 {
		return v.byPath[at.key()][i]
	}
	return nil
}

func (v *survey) guessOnItem(op *Operation) guess {
	list := v.listOf(op.steps)
	makers := v.operation(http.MethodPost, list) != nil && !list.endsInParameter()
	switch op.Method {
	case http.MethodGet:
		if _, lists := findList(op.Success.Schema, nounOf(list), false); lists && len(v.byPath[op.steps.key()]) == 1 {
			return guess{role: Read, why: "it is a GET that answers with a list, though its path ends in a parameter"}
		}
		return guess{role: Get, at: list, why: "it is a GET of an item"}
	case http.MethodDelete:
		return guess{role: Delete, at: list, why: "it is a DELETE of an item"}
	case http.MethodPut:
		if !makers && (op.Lists(http.StatusCreated) || !op.says("update", "replace", "modify", "edit", "change")) {
			return guess{role: Create, at: list, why: "it is a PUT to an item, and nothing else makes one"}
		}
		op.Upserts = !makers || op.Lists(http.StatusCreated) || op.says("upsert", "create") || !op.Lists(http.StatusNotFound) && !op.says("update", "replace", "modify", "edit", "change")
	case http.MethodPost:
		if !makers && v.operation(http.MethodPut, op.steps) == nil {
			if v.operation(http.MethodGet, op.steps) == nil && v.operation(http.MethodDelete, op.steps) == nil && !op.says("update") {
				return guess{role: Action, why: "it is a POST to a path that cannot be read or deleted"}
			}
			if !op.says("update", "modify", "edit") {
				return guess{role: Create, at: list, why: "it is a POST to an item, and nothing else makes one"}
			}
		}
	}
	return guess{role: Update, at: list, why: "it is a " + op.Method + " to an item"}
}

// isList reports whether a path that ends in a word is a collection's.
func (v *survey) isList(at path) bool {
	get := v.operation(http.MethodGet, at)
	if get == nil {
		return v.hasItems[at.key()]
	}
	_, lists := findList(get.Success.Schema, nounOf(at), v.hasItems[at.key()])
	return lists || v.hasItems[at.key()] && (v.operation(http.MethodPost, at) != nil && naming.IsPlural(at.lastWord()) || get.Success.Schema == nil)
}

// isSingleton reports whether a path that is no list's can be read as an object, and written or acted on.
func (v *survey) isSingleton(at path) bool {
	get := v.operation(http.MethodGet, at)
	if get == nil || !get.Success.Schema.Is(schema.Object) {
		return false
	}
	return slices.ContainsFunc(v.under[at.key()], func(op *Operation) bool {
		if op.Method == http.MethodGet {
			return false
		}
		acts := len(op.steps.beforeVerb()) == len(at) && len(op.steps) > len(at) && op.Method == http.MethodPost && len(v.byPath[op.steps.key()]) == 1 && !op.steps.endsInParameter()
		return len(op.steps) == len(at) && op.Method != http.MethodDelete || acts && !v.hasItems[op.steps.key()]
	})
}

func (v *survey) guessGet(op *Operation) guess {
	_, lists := findList(op.Success.Schema, nounOf(op.steps), v.hasItems[op.steps.key()])
	searches := naming.SoundsLikeRead(op.steps.lastWord()) || strings.HasPrefix(op.steps.lastWord(), "find")
	switch {
	case lists && !searches:
		return guess{role: List, at: op.steps, why: "it is a GET that answers with a list"}
	case !v.isList(op.steps) && v.isSingleton(op.steps):
		return guess{role: Get, at: op.steps, singleton: true, why: "it is a GET of an object that has no id in its path, and can be written"}
	}
	return guess{role: Read, why: "it is a GET of no item and no collection"}
}

func (v *survey) guessWrite(op *Operation) guess {
	at, last, post := op.steps, op.steps.lastWord(), op.Method == http.MethodPost
	parent := at[:max(0, len(at)-1)]
	isList := v.isList(at)
	switch {
	case op.Method == http.MethodDelete:
	case isList && post && (v.hasItems[at.key()] || !op.Lists(http.StatusNoContent) && op.Success.Schema != nil || op.says(makingVerbs...)):
		return guess{role: Create, at: at, why: "it is a POST to a collection"}
	case isList && !post && v.hasItems[at.key()] && op.Input().At("id") != nil && (!op.Input().At("id").ReadOnly || v.operation(op.Method, append(slices.Clone(at), step{})) == nil):
		return guess{role: Update, at: at, why: "it is a " + op.Method + " to a collection, with the item's id in its body"}
	case !isList && v.isSingleton(at):
		return guess{role: Update, at: at, singleton: true, why: "it is a write to a singleton"}
	case post && isOneOf(last, []string{"create", "new"}) && len(parent) > 0 && !parent.endsInParameter():
		return guess{role: Create, at: parent, why: "it is a POST to a collection's /" + last}
	case post && op.Input().Items().Is(schema.Object) && len(parent) > 0 && v.hasItems[parent.key()] && strings.Contains(strings.ToLower(last), "create"):
		return guess{role: Create, at: parent, why: "it is a POST of a list to a collection's /" + last}
	case post && isOneOf(last, []string{"delete", "update"}) && parent.endsInParameter():
		return guess{role: Role(strings.ToLower(last)), at: v.listOf(parent), why: "it is a POST to an item's /" + last}
	case post && !isList && naming.IsPlural(last) && makesOne(op):
		return guess{role: Create, at: at, why: "it is a POST to a plural, and answers with an object that has an id"}
	}
	return guess{role: Action, why: "it is a write to no item and no collection"}
}

// makesOne reports whether a POST to a path that cannot be read answers with a new object of that path's kind.
func makesOne(op *Operation) bool {
	noun, answer := nounOf(op.steps), op.Success.Schema
	holder := findObject(answer, noun)
	if len(holder) > 0 && !namesThe(holder[len(holder)-1], noun) && !isOneOf(holder[len(holder)-1], holderNames) {
		return false
	}
	return idMember(answer.At(holder...), noun, "") != "" && (op.Success.Status == http.StatusCreated || op.says(makingVerbs...) || len(op.steps.scope()) == 0)
}
