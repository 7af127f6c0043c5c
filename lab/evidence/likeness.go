package evidence

import (
	"regexp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/evidence/field"
	"github.com/onceplane/onceplane/lab/journal"
)

// A retry need not be the same bytes. This file says which requests may ask for the same work.

// A looseness is how much two requests may differ and still be of one kind.
type looseness int

const (
	sameButVarying looseness = iota // in what differs between the clean runs, in times, and in what counts attempts
	sameButDigits                   // also in digits, as vm-1 and vm-2 do
	sameOperation
)

var loosenesses = []looseness{sameButVarying, sameButDigits, sameOperation}

// A requestKind is the same for like requests, in every run.
type requestKind struct {
	looseness
	operation, content string
}

var digits = regexp.MustCompile(`\d+`)

func (r *Run) kindOf(x *exchange, level looseness) requestKind {
	var parts []string
	for _, v := range x.request() {
		switch {
		case level == sameOperation || r.varies(x, v):
		case level == sameButDigits:
			parts = append(parts, v.place()+"="+digits.ReplaceAllString(v.text, ""))
		default:
			parts = append(parts, v.place()+"="+field.WithoutTimes(v.text))
		}
	}
	slices.Sort(parts)
	return requestKind{level, x.Operation.ID, strings.Join(parts, "\n")}
}

// varies reports whether a value of a request may be another in the next attempt, or in the next run.
func (r *Run) varies(x *exchange, v value) bool {
	if r.baseline.varying[operationPlace{x.Operation.ID, v.place()}] || v.text == x.Key && x.Key != "" {
		return true
	}
	role := v.role()
	return role == field.Attempt || role == field.Call && strings.HasSuffix(strings.ToLower(v.path), "nonce")
}

// given returns the values of a request that earlier responses gave. Requests about different resources differ in them.
func (r *Run) given(x *exchange) []string {
	return r.givenBy(x, func(*journal.Operation) bool { return true })
}

// givenByWrites leaves out what reads gave, such as the token of a form that a client fetches for each attempt.
func (r *Run) givenByWrites(x *exchange) []string { return r.givenBy(x, (*journal.Operation).Writes) }

func (r *Run) givenBy(x *exchange, counts func(*journal.Operation) bool) []string {
	var texts []string
	for _, v := range x.request() {
		giver := r.giverOf(x, v)
		if couldBeID(v) && giver != nil && counts(giver.Operation) {
			texts = append(texts, v.text)
		}
	}
	slices.Sort(texts)
	return texts
}

// Alike reports whether two requests differ only in values that are new in every run, such as an attempt's id.
func (r *Run) Alike(first, second *journal.Entry) bool {
	a := r.bySeq[first.Seq]
	b := r.bySeq[second.Seq]
	// Beyond what the journal keeps of a body, they could differ in anything.
	isWhole := a.Request.Size <= journal.MaxBody && b.Request.Size <= journal.MaxBody
	return isWhole && r.kindOf(a, sameButVarying) == r.kindOf(b, sameButVarying) && slices.Equal(r.given(a), r.given(b))
}
