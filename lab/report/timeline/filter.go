package timeline

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/onceplane/onceplane/lab/journal"
)

// Lost is the outcome of an attempt whose response did not reach the client, whatever the server did.
const Lost = "lost"

// held is the outcome of an attempt that a fault is holding now.
const held = "held"

// An Outcome is a value of [Filter.Outcome], and its word on the page.
type Outcome struct{ Value, Word string }

// Outcomes returns all that an attempt can be marked.
func Outcomes() []Outcome {
	var all []Outcome
	for _, o := range []journal.Outcome{journal.Executed, journal.Replayed, journal.InFlight, journal.Mismatch, journal.Expired, journal.Rejected, journal.Unknown, journal.Read} {
		all = append(all, Outcome{string(o), outcomeMark(o).Word})
	}
	return append(all, Outcome{held, held}, Outcome{Lost, Lost})
}

// A Filter picks the requests that have an attempt that fits it, and shows all of their attempts. A zero
// field picks all.
type Filter struct {
	// Operation need only be part of the attempt's, and Key must be all of it. Neither minds case.
	Operation, Key string
	Outcome        string
	// Resource is the id of something that the attempt made, addressed or named.
	Resource string
	// Request is the seq of an attempt, which is then shown open.
	Request    int64
	WritesOnly bool
}

func (f *Filter) picks(g group) bool { return slices.ContainsFunc(g, f.fits) }

// singlesOut reports whether the filter tells some attempts of the request from others.
func (f *Filter) singlesOut(g group) bool {
	return slices.ContainsFunc(g, func(e *journal.Entry) bool { return !f.fits(e) })
}

func (f *Filter) fits(e *journal.Entry) bool {
	return (f.Request == 0 || f.Request == e.Seq) &&
		(!f.WritesOnly || e.Operation.Writes()) &&
		(f.Outcome == "" || f.Outcome == string(e.Outcome) || f.Outcome == Lost && isLost(e) || f.Outcome == held && isHeld(e)) &&
		(f.Key == "" || strings.EqualFold(e.Key, f.Key) || strings.EqualFold(e.SecondKey, f.Key)) &&
		(f.Operation == "" || strings.Contains(strings.ToLower(e.Operation.ID), strings.ToLower(f.Operation))) &&
		(f.Resource == "" || concerns(e, f.Resource))
}

// concerns reports whether the request addressed the resource, made it, or named it in the body of a write.
func concerns(e *journal.Entry, id string) bool {
	segments := "/" + strings.Trim(id, "/") + "/"
	return strings.Contains(e.Path+"/", segments) || strings.HasSuffix("/"+e.Target+"/", segments) ||
		e.Operation.Writes() && names(e.Request.Body, path.Base(id)) ||
		slices.ContainsFunc(e.Effects, func(effect journal.Effect) bool { return effect.ID == id || effect.Ref() == id })
}

// names reports whether JSON or a form has the id as a value. A short one counts only in quotes, or any 1 would.
func names(body []byte, id string) bool {
	if len(id) < 4 || !bytes.Contains(body, []byte(id)) {
		return bytes.Contains(body, []byte(`"`+id+`"`))
	}
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`":,[]{}=&`, r) }
	return slices.Contains(strings.FieldsFunc(string(body), separates), id)
}
