package evidence

import (
	"net/http"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/content"
	"github.com/onceplane/onceplane/lab/evidence/field"
)

// This file finds the ids in a response.

// ReturnedID returns the id of what the response to a write says was made, or "" if it names nothing.
func (r *Run) ReturnedID(seq int64) string {
	x := r.bySeq[seq]
	id := r.plainID(x)
	if id != "" && !x.sends(id) {
		return id
	}
	learned := r.learnedIDs(x)
	if len(learned) > 0 {
		return learned[0].text
	}
	return x.ReturnedID
}

// plainID returns the id at --id, or the one that the proxy found by its name. An id by name does not count if the
// clean runs show that its place is new in every response.
func (r *Run) plainID(x *exchange) string {
	isNoise := func(v value) bool { return v.text == x.ReturnedID && r.baseline.noise[v.place()] }
	if x.ReturnedIDAt == "" && slices.ContainsFunc(x.response(), isNoise) {
		return ""
	}
	return x.ReturnedID
}

// learnedIDs returns the values at the places where the clean runs got new ones.
func (r *Run) learnedIDs(x *exchange) []value {
	if x.ReturnedIDAt != "" || !x.succeeded() {
		return nil
	}
	return xslices.Where(x.candidates(), func(v value) bool {
		return r.baseline.ids[operationPlace{x.Operation.ID, v.place()}]
	})
}

// candidates returns the values of a response that could name something.
func (x *exchange) candidates() []value {
	return xslices.Where(x.response(), func(v value) bool {
		return (v.in == inBody || x.Response.Size == 0) && hasFormOfID(v) && !x.sends(v.text)
	})
}

// hasFormOfID reports whether a value has the form of an id, and no name that says that it is something else.
func hasFormOfID(v value) bool {
	const longest, shortestNumber, shortestWord = 256, 8, 12
	if v.text == "" || len(v.text) > longest || v.kind == content.Bool || strings.ContainsFunc(v.text, unicode.IsSpace) {
		return false
	}
	role := v.role()
	if role != field.ID && role != field.Content || strings.Contains(v.text, secret.Mask) {
		return false
	}
	if field.IsNumber(v.text) {
		return !strings.Contains(v.text, ".") && (role == field.ID || len(v.text) >= shortestNumber)
	}
	return role == field.ID || len(v.text) >= shortestWord || strings.ContainsFunc(v.text, unicode.IsDigit)
}

// sends reports whether the request has the value.
func (x *exchange) sends(text string) bool {
	return text == x.Key || slices.ContainsFunc(x.request(), func(v value) bool {
		return v.text == text && couldBeID(v)
	})
}

// serverPart returns a value without what the request put in it, as in orders/NAME or receipt-NONCE.
func (x *exchange) serverPart(text string) string {
	const shortest = 6
	for _, v := range x.request() {
		if len(v.text) >= shortest {
			text = strings.ReplaceAll(text, v.text, "")
		}
	}
	return text
}

// isNew reports whether the write itself brought an id into the run.
func (r *Run) isNew(x *exchange, id string) bool {
	at, seen := r.origins()[x.inAPI(id)]
	if x.sends(id) || seen && at != (origin{seq: x.Seq, inResponse: true}) {
		return false
	}
	others := xslices.Without(r.baseline.clean, func(clean *Run) bool { return clean == r })
	cameBefore := slices.ContainsFunc(others, func(clean *Run) bool {
		_, seen := clean.origins()[x.inAPI(id)]
		return seen
	})
	if len(others) > 0 && !cameBefore {
		return true
	}
	// Other runs cannot tell, if there are none, or if the server counts from 1 in each.
	return (len(others) == 0 || r.baseline.emptied) && x.looksLikeCreate()
}

func (x *exchange) looksLikeCreate() bool {
	return x.ReturnedIDAt != "" || x.Status == http.StatusCreated || x.Status == http.StatusAccepted ||
		naming.IsPlural(path.Base(x.Path)) || naming.SoundsLikeCreate(x.Operation.ID)
}

// idHint returns a place that --id could name: one where two responses differ, and which could be an id.
func idHint(first, second *exchange) string {
	for _, pair := range differences(first, second) {
		v := pair.second
		// Some APIs name a message by a timestamp, and then do not call it a time.
		isStamp := v.role() == field.Time && slices.Equal(naming.Words(path.Ext("."+v.path)), []string{"ts"})
		if (hasFormOfID(v) || isStamp) && v.path != "" && !second.sends(v.text) {
			return v.exactPlace()
		}
	}
	return ""
}
