package evidence

import (
	"fmt"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/content"
	"github.com/onceplane/onceplane/lab/evidence/field"
	"github.com/onceplane/onceplane/lab/journal"
)

// This file reads from the responses to two attempts how often the write ran.

func (r *Run) compare(first, second *exchange) Answer {
	if journal.IdempotentMethod(second.Method) {
		if answer, decided := byMethod(first, second); decided {
			return answer
		}
	}
	for _, x := range []*exchange{first, second} {
		if !x.succeeded() {
			return Answer{Why: fmt.Sprintf("The upstream failed on #%d, perhaps after it had done the work.", x.Seq)}
		}
	}
	if a, b := r.differentNames(first, second); a != b {
		return namesDiffer(first, second, a, b)
	}
	if pair, amount := movedByAmount(first, second); amount != 0 {
		return ranTwiceBy(pair, amount)
	}
	if id := r.sameNewName(first, second); id != "" && r.agreeOtherwise(first, second) {
		return Answer{Ran: Once, Why: fmt.Sprintf("Both responses name %q.", id)}
	}
	return Answer{
		Why:  "The upstream accepted both, and its responses do not show whether it did the work twice.",
		Hint: idHint(first, second),
	}
}

// namesDiffer does not take an id for a second thing if its response says that the request failed, or was a duplicate.
func namesDiffer(first, second *exchange, a, b string) Answer {
	for _, pair := range differences(first, second) {
		if v := pair.second; field.DeniesWork(v.path, v.text) {
			return Answer{Why: fmt.Sprintf("The responses have different ids, but #%d has %q in %q.", second.Seq, v.text, v.path)}
		}
	}
	return Answer{Ran: Twice, Why: fmt.Sprintf("The upstream accepted both, and returned two different ids: %q and %q.", a, b)}
}

// byMethod is for PUT, PATCH and DELETE, which leave the same state when they are repeated, unless something shows
// that this one does not.
func byMethod(first, second *exchange) (answer Answer, decided bool) {
	if first.Path != second.Path && second.Method != http.MethodDelete { // the method promises nothing about two paths
		bothCreated := first.Status == http.StatusCreated && second.Status == http.StatusCreated
		return Answer{Ran: Twice, Why: fmt.Sprintf("The upstream created both %q and %q.", first.Path, second.Path)}, bothCreated
	}
	if name := recomputed(first, second); name != "" {
		return Answer{Why: fmt.Sprintf("The second has another number in %q, which the client may have computed from the first one's work.", name)}, true
	}
	// Many a count of edits goes up by one.
	if pair, amount := movedByAmount(first, second); amount > 1 || amount > 0 && second.accumulates() {
		return ranTwiceBy(pair, amount), true
	}
	if second.Method == http.MethodPatch {
		switch list := grownList(first, second); {
		case list != "" && second.accumulates():
			return Answer{Ran: Twice, Why: fmt.Sprintf("The patch adds to a list, and the second response has more in %q.", list)}, true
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
		_, isNumber := field.Number(v.text)
		differs := func(before value) bool { return before.in == v.in && before.path == v.path && before.text != v.text }
		if isNumber && v.in == inBody && v.role() == field.Content && slices.ContainsFunc(first.request(), differs) {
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
		target := step.Child("path").Text()
		last := target[strings.LastIndex(target, "/")+1:]
		_, isIndex := field.Number(last)
		return slices.Contains([]string{"add", "copy"}, step.Child("op").Text()) && (last == "-" || isIndex)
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
		if list := content.WithoutIndexes(v.path); surplus[v.place()] > 0 && list != v.path {
			return list
		}
	}
	return ""
}

// differentNames returns two ids that differ, or two that are equal if there are none such.
func (r *Run) differentNames(first, second *exchange) (a, b string) {
	a = r.plainID(first)
	b = r.plainID(second)
	if a != "" && b != "" && (a != b || r.isNew(first, a)) {
		return a, b
	}
	before := r.learnedIDs(first)
	for _, v := range r.learnedIDs(second) {
		samePlace := func(w value) bool { return w.place() == v.place() }
		sameName := func(w value) bool { return samePlace(w) && first.serverPart(w.text) == second.serverPart(v.text) }
		if i := slices.IndexFunc(before, samePlace); i >= 0 && !slices.ContainsFunc(before, sameName) {
			return before[i].text, v.text
		}
	}
	return "", ""
}

// sameNewName returns an id that both responses have and that the first attempt made, or "".
func (r *Run) sameNewName(first, second *exchange) string {
	if id := r.plainID(first); id != "" && id == r.plainID(second) && r.isNew(first, id) {
		return id
	}
	again := r.learnedIDs(second)
	for _, v := range r.learnedIDs(first) {
		if slices.Contains(again, v) && r.isNew(first, v.text) {
			return v.text
		}
	}
	return ""
}

// A valuePair is what two responses have at one path. One of the two may be the zero value.
type valuePair struct{ first, second value }

func (p valuePair) either() value {
	if p.second.in == "" {
		return p.first
	}
	return p.second
}

// differences compares the bodies, or the headers of responses that have none.
func differences(first, second *exchange) []valuePair {
	compared := func(x *exchange) []value {
		return slices.DeleteFunc(slices.Clone(x.response()), func(v value) bool { return v.in == inHeader && x.Response.Size > 0 })
	}
	unmatched := map[string]value{}
	for _, v := range compared(first) {
		unmatched[v.in+v.path] = v
	}
	var pairs []valuePair
	for _, v := range compared(second) {
		if before := unmatched[v.in+v.path]; before.text != v.text {
			pairs = append(pairs, valuePair{before, v})
		}
		delete(unmatched, v.in+v.path)
	}
	for _, v := range compared(first) {
		if _, isLeft := unmatched[v.in+v.path]; isLeft && v.text != "" {
			pairs = append(pairs, valuePair{first: v})
		}
	}
	return pairs
}

// agreeOtherwise lets two responses differ in times, statuses, their own request ids, and what they echo of their requests.
func (r *Run) agreeOtherwise(first, second *exchange) bool {
	return !slices.ContainsFunc(differences(first, second), func(pair valuePair) bool {
		v := pair.either()
		role := v.role()
		isEcho := first.holds(pair.first.text) && second.holds(pair.second.text)
		mayDiffer := role == field.Time || role == field.Status || role == field.Call || role == field.Attempt
		return !mayDiffer && !isEcho && v.kind != content.Bool && !r.baseline.noise[v.place()]
	})
}

// movedByAmount finds a number that differs between the responses by an amount in the request's body, as a balance does.
func movedByAmount(first, second *exchange) (moved valuePair, amount float64) {
	if !first.succeeded() || !second.succeeded() {
		return valuePair{}, 0
	}
	for _, pair := range differences(first, second) {
		before, wasNumber := field.Number(pair.first.text)
		after, isNumber := field.Number(pair.second.text)
		if !wasNumber || !isNumber || pair.second.role() != field.Content {
			continue
		}
		for _, v := range second.request() {
			number, _ := field.Number(v.text)
			amount := math.Abs(number)
			const tolerance = 1e-6 // of binary fractions
			fits := amount > tolerance && math.Abs(math.Abs(after-before)-amount) < tolerance
			// Many a request has a 1 in it, and many a response a number that counts calls.
			isChance := amount == 1 && !field.IsAmount(v.path) && !second.accumulates()
			if fits && !isChance && v.in == inBody && v.role() == field.Content {
				return pair, amount
			}
		}
	}
	return valuePair{}, 0
}

func ranTwiceBy(pair valuePair, amount float64) Answer {
	return Answer{Ran: Twice, Why: fmt.Sprintf("The upstream accepted both. Between the two responses %q went from %s to %s, which is by the request's %v.",
		pair.second.path, pair.first.text, pair.second.text, amount)}
}
