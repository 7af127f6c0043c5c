package evidence

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/content"
	"github.com/onceplane/onceplane/lab/evidence/field"
)

// This file says when a repeated PUT, PATCH or DELETE is not harmless after all.

// byMethod is for PUT, PATCH and DELETE, which leave the same state when they are repeated, unless something shows
// that this one does not.
func byMethod(first, second *exchange) (_ Answer, isDecided bool) {
	if first.Path != second.Path && second.Method != http.MethodDelete { // the method promises nothing about two paths
		bothCreated := first.Status == http.StatusCreated && second.Status == http.StatusCreated
		why := fmt.Sprintf("The upstream created both %q and %q.", first.Path, second.Path)
		return Answer{Ran: Twice, Why: why}, bothCreated
	}
	name := recomputed(first, second)
	if name != "" {
		const why = "The second has another number in %q, which the client may have computed from the first one's work."
		return Answer{Why: fmt.Sprintf(why, name)}, true
	}
	moved := movedByAmount(first, second)
	if moved != nil && (moved.amount > 1 || second.accumulates()) { // many a count of edits goes up by one
		return moved.answer(), true
	}
	if second.Method == http.MethodPatch {
		list := grownList(first, second)
		switch {
		case list != "" && second.accumulates():
			why := fmt.Sprintf("The patch adds to a list, and the second response has more in %q.", list)
			return Answer{Ran: Twice, Why: why}, true
		case list != "" || second.accumulates():
			return Answer{}, false
		}
	}
	return Answer{Ran: Harmless, Why: "A repeated " + second.Method + " leaves the same state."}, true
}

// recomputed returns the path of a number that a retry has changed, or "". A client that reads, adds and writes again
// after a lost response adds twice.
func recomputed(first, second *exchange) string {
	if !first.inDoubt() || first.Fingerprint == second.Fingerprint {
		return ""
	}
	for _, v := range second.request() {
		isAmount := field.IsNumber(v.text) && v.in == inBody && v.role() == field.Content
		if isAmount && slices.ContainsFunc(first.request(), v.differsFrom) {
			return v.path
		}
	}
	return ""
}

// operator matches what a patch calls an addition to a number or a list, as in {"$inc": …} or {"op": "increment"}.
var operator = regexp.MustCompile(`(?i)^[$_]*(inc|incr|increment|dec|decr|decrement|delta|push|append|prepend)(_?by)?$`)

// accumulates reports whether the request is a patch that adds to what is there.
func (x *exchange) accumulates() bool {
	return x.appends() || x.Method == http.MethodPatch && slices.ContainsFunc(x.request(), func(v value) bool {
		steps := strings.Split(v.path, ".")
		if strings.TrimLeft(steps[len(steps)-1], "_") == "op" {
			steps = []string{v.text}
		}
		return v.in == inBody && slices.ContainsFunc(steps, operator.MatchString)
	})
}

// appends reports whether the request is a JSON Patch that adds to a list (RFC 6902 §4.1).
func (x *exchange) appends() bool {
	patch, _ := content.Parse("", x.Request.Body)
	return patch.IsList() && slices.ContainsFunc(patch.Members(), func(step *content.Node) bool {
		last := lastSegment(step.Child("path").Text())
		return slices.Contains([]string{"add", "copy"}, step.Child("op").Text()) && (last == "-" || field.IsNumber(last))
	})
}

// grownList returns a place that has more values in one response than in the other, or "".
func grownList(first, second *exchange) string {
	if !first.succeeded() || !second.succeeded() {
		return ""
	}
	surplus := map[string]int{}
	for _, v := range first.response() {
		surplus[v.place()]--
	}
	for _, v := range second.response() {
		surplus[v.place()]++
	}
	for _, v := range second.response() {
		list := content.WithoutIndexes(v.path)
		if surplus[v.place()] > 0 && list != v.path {
			return list
		}
	}
	return ""
}
