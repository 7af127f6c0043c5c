package evidence

import (
	"fmt"
	"math"
	"slices"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/content"
	"github.com/onceplane/onceplane/lab/evidence/field"
	"github.com/onceplane/onceplane/lab/journal"
)

// This file reads from the responses to two attempts how often the write ran.

func (r *Run) compare(first, second *exchange) Answer {
	if journal.IdempotentMethod(second.Method) {
		answer, isDecided := byMethod(first, second)
		if isDecided {
			return answer
		}
	}
	for _, x := range []*exchange{first, second} {
		if !x.succeeded() {
			return Answer{Why: fmt.Sprintf("The upstream failed on #%d, perhaps after it had done the work.", x.Seq)}
		}
	}
	a, b := r.differentIDs(first, second)
	if a != b {
		return idsDiffer(first, second, a, b)
	}
	moved := movedByAmount(first, second)
	if moved != nil {
		return moved.answer()
	}
	id := r.sameNewID(first, second)
	if id != "" && r.agreeOtherwise(first, second) {
		return Answer{Ran: Once, Why: fmt.Sprintf("Both responses name %q.", id)}
	}
	return Answer{
		Why:  "The upstream accepted both, and its responses do not show whether it did the work twice.",
		Hint: idHint(first, second),
	}
}

// idsDiffer does not take an id for a second resource if its response says that the request failed, or was a duplicate.
func idsDiffer(first, second *exchange, a, b string) Answer {
	for _, pair := range differences(first, second) {
		v := pair.second
		if field.DeniesWork(v.path, v.text) {
			why := fmt.Sprintf("The responses have different ids, but #%d has %q in %q.", second.Seq, v.text, v.path)
			return Answer{Why: why}
		}
	}
	why := fmt.Sprintf("The upstream accepted both, and returned two different ids: %q and %q.", a, b)
	return Answer{Ran: Twice, Why: why}
}

// differentIDs returns two ids that differ, or two that are equal if there are none such.
func (r *Run) differentIDs(first, second *exchange) (a, b string) {
	a = r.plainID(first)
	b = r.plainID(second)
	if a != "" && b != "" && (a != b || r.isNew(first, a)) {
		return a, b
	}
	before := r.learnedIDs(first)
	for _, v := range r.learnedIDs(second) {
		samePlace := func(w value) bool { return w.place() == v.place() }
		sameID := func(w value) bool { return samePlace(w) && first.serverPart(w.text) == second.serverPart(v.text) }
		i := slices.IndexFunc(before, samePlace)
		if i >= 0 && !slices.ContainsFunc(before, sameID) {
			return before[i].text, v.text
		}
	}
	return "", ""
}

// sameNewID returns an id that both responses have and that the first attempt made, or "".
func (r *Run) sameNewID(first, second *exchange) string {
	id := r.plainID(first)
	if id != "" && id == r.plainID(second) && r.isNew(first, id) {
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

// distance reports false unless both values are a count or a sum.
func (p valuePair) distance() (_ float64, isNumber bool) {
	before, wasNumber := field.Number(p.first.text)
	after, isNumber := field.Number(p.second.text)
	return math.Abs(after - before), wasNumber && isNumber && p.second.role() == field.Content
}

// differences compares the bodies, or the headers of responses that have none.
func differences(first, second *exchange) []valuePair {
	compared := func(x *exchange) []value {
		return xslices.Without(x.response(), func(v value) bool { return v.in == inHeader && x.Response.Size > 0 })
	}
	unmatched := map[string]value{}
	for _, v := range compared(first) {
		unmatched[v.in+v.path] = v
	}
	var pairs []valuePair
	for _, v := range compared(second) {
		before := unmatched[v.in+v.path]
		if before.text != v.text {
			pairs = append(pairs, valuePair{before, v})
		}
		delete(unmatched, v.in+v.path)
	}
	for _, v := range compared(first) {
		_, isLeft := unmatched[v.in+v.path]
		if isLeft && v.text != "" {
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
		isEcho := first.sends(pair.first.text) && second.sends(pair.second.text)
		mayDiffer := role == field.Time || role == field.Status || role == field.Call || role == field.Attempt
		return !mayDiffer && !isEcho && v.kind != content.Bool && !r.baseline.noise[v.place()]
	})
}

// A movement is a number that differs between two responses by an amount in the request's body, as a balance does.
type movement struct {
	valuePair
	amount float64
}

// movedByAmount returns nil if there is no such number.
func movedByAmount(first, second *exchange) *movement {
	if !first.succeeded() || !second.succeeded() {
		return nil
	}
	for _, pair := range differences(first, second) {
		distance, isNumber := pair.distance()
		if !isNumber {
			continue
		}
		for _, v := range second.request() {
			number, _ := field.Number(v.text)
			amount := math.Abs(number)
			const tolerance = 1e-6 // of binary fractions
			fits := amount > tolerance && math.Abs(distance-amount) < tolerance
			// Many a request has a 1 in it, and many a response a number that counts calls.
			isChance := amount == 1 && !field.IsAmount(v.path) && !second.accumulates()
			if fits && !isChance && v.in == inBody && v.role() == field.Content {
				return &movement{pair, amount}
			}
		}
	}
	return nil
}

func (m *movement) answer() Answer {
	const why = "The upstream accepted both. Between the two responses %q went from %s to %s, which is by the request's %v."
	return Answer{Ran: Twice, Why: fmt.Sprintf(why, m.second.path, m.first.text, m.second.text, m.amount)}
}
