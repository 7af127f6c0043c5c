package timeline

import (
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/xslices"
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
	for _, row := range outcomeMarks {
		all = append(all, Outcome{string(row.outcome), row.mark.Word})
	}
	return append(all, Outcome{held, held}, Outcome{Lost, Lost})
}

// A Filter picks the requests that have an attempt that fits it, and shows all of their attempts. A zero
// field picks all.
type Filter struct {
	// Operation need only be part of the attempt's, unless IsWholeName. Key must be all of it. Neither minds case.
	Operation, Key string
	IsWholeName    bool
	Outcome        string
	// Resource is the id of something that the attempt changed or, unless ChangesOnly, addressed.
	Resource    string
	ChangesOnly bool
	// Request is the seq of an attempt, which is then shown open.
	Request    int64
	WritesOnly bool
}

func (f *Filter) picks(g group) bool { return slices.ContainsFunc(g, f.fits) }

// singlesOut reports whether the filter tells some attempts of the request from others.
func (f *Filter) singlesOut(g group) bool {
	return !xslices.All(g, f.fits)
}

func (f *Filter) fits(e *journal.Entry) bool {
	return (f.Request == 0 || f.Request == e.Seq) &&
		(!f.WritesOnly || e.Operation.Writes()) &&
		(f.Outcome == "" || f.fitsOutcome(e)) &&
		(f.Key == "" || strings.EqualFold(e.Key, f.Key) || strings.EqualFold(e.SecondKey, f.Key)) &&
		(f.Operation == "" || f.fitsOperation(e.Operation)) &&
		(f.Resource == "" || slices.Contains(e.Changed, f.Resource) || !f.ChangesOnly && addresses(e, f.Resource))
}

func (f *Filter) fitsOutcome(e *journal.Entry) bool {
	return f.Outcome == string(e.Outcome) || f.Outcome == Lost && isLost(e) || f.Outcome == held && isHeld(e)
}

func (f *Filter) fitsOperation(op *journal.Operation) bool {
	if f.IsWholeName {
		return op.IsNamed(f.Operation) || op.Declared().IsNamed(f.Operation)
	}
	return strings.Contains(strings.ToLower(op.ID), strings.ToLower(f.Operation))
}

func addresses(e *journal.Entry, id string) bool {
	return strings.HasSuffix("/"+e.Target, "/"+strings.TrimPrefix(id, "/"))
}
