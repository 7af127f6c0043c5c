package openapi

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/lab/protocol"
)

// This file guesses an operation's role from its method, its path and the paths beside it.

// A guess is a role, the path of the list or the singleton that it works on, and the reason.
type guess struct {
	role      Role
	at        path
	singleton bool
	why       string
}

var (
	makingVerbs   = []string{"create", "add", "new", "insert", "register"}
	changingVerbs = []string{"update", "replace", "modify", "edit", "change"}
)

func (v *survey) guess(op *Operation) guess {
	reads, why := v.isRead(op)
	switch {
	case reads && op.Method != http.MethodGet:
		return guess{role: Read, why: why}
	case !reads && (op.Method == http.MethodGet || op.Method == http.MethodHead):
		return guess{role: Action, why: why}
	case !reads && op.isEndpoint():
		return guess{role: Action, why: "it is an endpoint of GraphQL or JSON-RPC"}
	case !reads && op.Method != http.MethodPost && !journal.IdempotentMethod(op.Method):
		return guess{role: Action, why: "it is a " + op.Method}
	case op.steps.endsInParameter() && v.isNamedList(op.steps):
		return v.guessOnNamedList(op)
	case op.steps.endsInParameter():
		return v.guessOnItem(op)
	case reads:
		return v.guessGet(op)
	case op.Method == http.MethodPost:
		return v.guessPost(op)
	}
	return v.guessWrite(op)
}

func (v *survey) isRead(op *Operation) (reads bool, why string) {
	if reads, ok := v.corrections.Corrected(op.Name); ok {
		return reads, "--read or --write says so"
	}
	words := op.words()
	nameMakes := len(words) > 0 && isOneOf(words[0], makingVerbs)
	switch {
	case infer.IsReadMethod(op.Method), op.Method == http.MethodTrace:
		return true, "it is a " + op.Method
	case op.Input().Member("grant_type") != nil || infer.IsTokenRoute(op.Path):
		op.GivesToken = true
		return true, "it asks for an OAuth token"
	case op.responses["201"] != nil, op.responses["202"] != nil, op.isEndpoint():
		return false, ""
	case op.Method == http.MethodPost && (v.isNamedAsRead(op) || v.endsInReadVerb(op.steps) && !nameMakes):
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

// words are those of its operationId.
func (op *Operation) words() []string { return naming.Words(op.node.Get("operationId").Text()) }

// says reports whether its operationId has one of the words.
func (op *Operation) says(words ...string) bool {
	return slices.ContainsFunc(op.words(), func(word string) bool { return slices.Contains(words, word) })
}

// isNamedList is true of /tables/{table}, if that answers with a list, takes a POST, and has items at /tables/{table}/{id}.
func (v *survey) isNamedList(at path) bool {
	get := v.operation(http.MethodGet, at)
	hasItems := v.has(http.MethodGet, at.item()) && v.has(http.MethodPost, at)
	return hasItems && get != nil && isListOfMany(get.Success.Schema, nounOf(at))
}

func (v *survey) guessOnNamedList(op *Operation) guess {
	role := map[string]Role{http.MethodGet: List, http.MethodPost: Create, http.MethodDelete: Delete}[op.Method]
	if role == "" {
		return guess{role: Action, why: "it is a write to no item and no collection"}
	}
	return guess{role: role, at: op.steps, why: "it is a " + op.Method + " on a collection that a parameter names"}
}

func (v *survey) guessOnItem(op *Operation) guess {
	list := v.listOf(op.steps)
	listCreates := v.has(http.MethodPost, list) && (!list.endsInParameter() || v.isNamedList(list))
	switch op.Method {
	case http.MethodGet:
		if _, ok := findList(op.Success.Schema, nounOf(list), false); ok && v.isAlone(op) {
			return guess{role: Read, why: "it is a GET that answers with a list, though its path ends in a parameter"}
		}
		return guess{role: Get, at: list, why: "it is a GET of an item"}
	case http.MethodDelete:
		return guess{role: Delete, at: list, why: "it is a DELETE of an item"}
	case http.MethodPut:
		if !listCreates && (op.HasStatus(http.StatusCreated) || !op.says(changingVerbs...)) {
			return guess{role: Create, at: list, why: "it is a PUT to an item, and nothing else makes one"}
		}
		needsItem := op.HasStatus(http.StatusNotFound) || op.says(changingVerbs...)
		op.Upserts = !listCreates || !needsItem || op.HasStatus(http.StatusCreated) || op.says("upsert", "create")
	case http.MethodPost:
		switch {
		case listCreates || v.has(http.MethodPut, op.steps) || op.says("update"):
		case !v.has(http.MethodGet, op.steps) && !v.has(http.MethodDelete, op.steps):
			return guess{role: Action, why: "it is a POST to a path that cannot be read or deleted"}
		case v.onlyChanges(op, list):
			op.Upserts = true
		case !op.says("modify", "edit"):
			return guess{role: Create, at: list, why: "it is a POST to an item, and nothing else makes one"}
		}
	}
	return guess{role: Update, at: list, why: "it is a " + op.Method + " to an item"}
}

// onlyChanges is true of a POST to an item that the server alone makes: it is listed and has an id, nothing deletes
// it, and the POST requires no value.
func (v *survey) onlyChanges(op *Operation, list path) bool {
	isRequired := func(p *schema.Property) bool { return p.Required }
	mayCreate := op.HasStatus(http.StatusCreated) || op.says(makingVerbs...) || v.has(http.MethodDelete, op.steps)
	isListed := v.has(http.MethodGet, list) &&
		idMember(op.Success.Schema, nounOf(list), xslices.Last(op.steps).parameter) == "id"
	return isListed && !mayCreate && !slices.ContainsFunc(op.Input().Members(), isRequired)
}

// isList reports whether a path that ends in a word is a collection's.
func (v *survey) isList(at path) bool {
	hasItems := v.hasItems[at.key()]
	get := v.operation(http.MethodGet, at)
	if get != nil && v.listsUntyped(get) {
		return true
	}
	if get == nil || get.Success.Schema == nil {
		return hasItems
	}
	_, lists := findList(get.Success.Schema, nounOf(at), hasItems)
	return lists || hasItems && v.has(http.MethodPost, at) && naming.IsPlural(at.lastWord())
}

// isSingleton reports whether a path is no list's, can be read as an object, and can be written or acted on.
func (v *survey) isSingleton(at path) bool {
	get := v.operation(http.MethodGet, at)
	if get == nil || v.isList(at) {
		return false
	}
	if !get.Success.Schema.Is(schema.Object) {
		isUnknown := get.Success.IsUntyped() && get.Success.ExampleAt(nil) == nil
		write := cmp.Or(v.operation(http.MethodPut, at), v.operation(http.MethodPatch, at))
		return isUnknown && write != nil && write.Input().Is(schema.Object)
	}
	return slices.ContainsFunc(v.under[at.key()], func(op *Operation) bool {
		if len(op.steps) == len(at) {
			return op.Method == http.MethodPost || op.Method == http.MethodPut || op.Method == http.MethodPatch
		}
		endsInVerb := len(op.steps.beforeVerb()) == len(at) && !op.steps.endsInParameter() && !v.hasItems[op.steps.key()]
		return endsInVerb && op.Method == http.MethodPost && v.isAlone(op)
	})
}

func (v *survey) guessGet(op *Operation) guess {
	if g, ok := v.guessByEnding(op); ok {
		return g
	}
	_, lists := findList(op.Success.Schema, nounOf(op.steps), v.hasItems[op.steps.key()])
	switch {
	case v.listsUntyped(op) && !v.endsInSearch(op.steps):
		return guess{role: List, at: op.steps, why: "it is a GET of a collection, and declares no schema"}
	case lists && !v.endsInSearch(op.steps):
		return guess{role: List, at: op.steps, why: "it is a GET that answers with a list"}
	case v.isSingleton(op.steps):
		const why = "it is a GET of an object that has no id in its path, and can be written"
		return guess{role: Get, at: op.steps, singleton: true, why: why}
	}
	return guess{role: Read, why: "it is a GET of no item and no collection"}
}

func (v *survey) guessPost(op *Operation) guess {
	at := op.steps
	parent := at.parent()
	word := strings.ToLower(at.lastWord())
	answers := !op.HasStatus(http.StatusNoContent) && op.Success.Schema != nil
	get := v.operation(http.MethodGet, at)
	isListedUntyped := get != nil && v.listsUntyped(get)
	takesList := op.Input().Items().Is(schema.Object)
	switch {
	case v.isList(at) && (v.hasItems[at.key()] || answers || isListedUntyped || op.says(makingVerbs...)):
		return guess{role: Create, at: at, why: "it is a POST to a collection"}
	case v.isSingleton(at):
	case (word == "create" || word == "new") && len(parent) > 0 && !parent.endsInParameter():
		return guess{role: Create, at: parent, why: "it is a POST to a collection's /" + at.lastWord()}
	case takesList && len(parent) > 0 && v.hasItems[parent.key()] && strings.Contains(word, "create"):
		return guess{role: Create, at: parent, why: "it is a POST of a list to a collection's /" + at.lastWord()}
	case (word == "delete" || word == "update") && parent.endsInParameter():
		return guess{role: Role(word), at: v.listOf(parent), why: "it is a POST to an item's /" + at.lastWord()}
	case !v.isList(at) && naming.IsPlural(at.lastWord()) && op.makesOne():
		return guess{role: Create, at: at, why: "it is a POST to a plural, and answers with an object that has an id"}
	case get == nil && naming.IsPlural(word) && op.Success.IsUntyped() && v.hasWiderUntypedList(at):
		return guess{role: Create, at: at, why: "it is a POST to a plural that a shorter path lists"}
	case get == nil && naming.IsPlural(word) && op.makesUntyped():
		return guess{role: Create, at: at, why: "it is a POST of an object to a plural, and declares no schema"}
	}
	return v.guessWrite(op)
}

func (v *survey) guessWrite(op *Operation) guess {
	at := op.steps
	id := op.Input().At("id")
	hasID := id != nil && (!id.ReadOnly || !v.has(op.Method, at.item()))
	switch {
	case op.Method == http.MethodDelete && v.isList(at) && (v.has(http.MethodGet, at) || v.has(http.MethodPost, at)):
		return guess{role: Delete, at: at, why: "it is a DELETE of a collection"}
	case op.Method == http.MethodDelete:
	case hasID && v.isList(at) && v.hasItems[at.key()]:
		return guess{role: Update, at: at, why: "it is a " + op.Method + " to a collection, with the item's id in its body"}
	case v.isSingleton(at):
		return guess{role: Update, at: at, singleton: true, why: "it is a write to a singleton"}
	}
	return guess{role: Action, why: "it is a write to no item and no collection"}
}

// makesOne reports whether a POST to a path that cannot be read answers with a new object of that path's kind.
func (op *Operation) makesOne() bool {
	noun := nounOf(op.steps)
	at := findObject(op.Success.Schema, noun)
	if len(at) > 0 && !namesThe(xslices.Last(at), noun) && !isOneOf(xslices.Last(at), holderNames) {
		return false
	}
	soundsNew := op.Success.Status == http.StatusCreated || op.says(makingVerbs...) || len(op.steps.scope()) == 0
	return soundsNew && hasID(op.Success.Schema.At(at...), noun)
}

// makesUntyped is makesOne for a response of which the spec gives no shape and no example.
func (op *Operation) makesUntyped() bool {
	r := op.Success
	soundsNew := r.Status == http.StatusCreated || r.MediaType != "" && len(op.steps.scope()) == 0
	isOneWord := len(naming.Words(op.steps.lastWord())) == 1 // and not a verb with its object, as send-emails is
	return soundsNew && isOneWord && r.IsUntyped() && r.ExampleAt(nil) == nil && op.Input().Is(schema.Object)
}
