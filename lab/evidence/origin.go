package evidence

import (
	"github.com/onceplane/onceplane/lab/evidence/field"
)

// This file follows each id back to the request or the response that first had it.

// An origin is where a value was first seen.
type origin struct {
	seq        int64
	inResponse bool
}

// An apiValue is a value as one API has it. Two APIs may each count their ids from 1.
type apiValue struct{ namespace, text string }

func (x *exchange) inAPI(text string) apiValue { return apiValue{x.Operation.Namespace(), text} }

func (r *Run) findOrigins() map[apiValue]origin {
	origins := map[apiValue]origin{}
	for _, x := range r.exchanges {
		note := func(text string, inResponse bool) {
			_, seen := origins[x.inAPI(text)]
			if !seen && text != "" {
				origins[x.inAPI(text)] = origin{seq: x.Seq, inResponse: inResponse}
			}
		}
		for _, v := range x.request() {
			if couldBeID(v) {
				note(v.text, false)
			}
		}
		for _, v := range x.response() {
			if couldBeID(v) {
				note(v.text, true)
			}
		}
		note(x.ReturnedID, true)
	}
	return origins
}

// couldBeID keeps a small number, such as a quantity, from being taken for an id of the same digits.
func couldBeID(v value) bool {
	const shortestAlone = 5
	return v.in == inPath || len(v.text) >= shortestAlone || v.role() == field.ID
}

// giverOf returns the earlier exchange from whose response the client has a value of its request, or nil. That may be
// another API's, as when a mail names a charge.
func (r *Run) giverOf(x *exchange, v value) *exchange {
	var first *origin
	for _, namespace := range r.namespaces {
		at, seen := r.origins()[apiValue{namespace, v.text}]
		if seen && (first == nil || at.seq < first.seq) {
			first = &at
		}
	}
	if first == nil || !first.inResponse || first.seq >= x.Seq {
		return nil
	}
	return r.bySeq[first.seq]
}
