// Package contract is the report of what a client's requests covered of an API, and where they left its spec.
// It is a pure function of a journal's tally. Of this module it imports only journal and leaves of internal.
package contract

import (
	"slices"

	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/journal"
)

// A Report covers the APIs that were called.
type Report struct {
	// Operations counts those that the APIs have, and Called those of them that got a request.
	Operations int         `json:"operations"`
	Called     int         `json:"called"`
	Coverage   []Coverage  `json:"coverage"`
	Violations []Violation `json:"violations"`
	// Omitted counts the violations beyond the limit.
	Omitted int `json:"omitted,omitzero"`
	// Unchecked names the APIs that were called and have no spec. Their rows are only what the client sent.
	Unchecked []string `json:"unchecked,omitzero"`
	// Specified is false for an upstream with no spec, which has no violations and only the operations that were called.
	Specified bool `json:"-"`
}

// Coverage is what was seen of one operation.
type Coverage struct {
	API       string `json:"api"`
	Operation string `json:"operation"`
	Calls     int    `json:"calls"`
	// Statuses are those that the client was sent.
	Statuses []int `json:"statuses"`
}

// A Violation is one difference from the spec, however many requests had it.
type Violation struct {
	Rule journal.Rule `json:"rule"`
	// Operation is empty for an unknown route.
	Operation string `json:"operation"`
	// Requests are the seqs of the first requests that had it, and Count is the number of all.
	Requests []int64 `json:"requests"`
	Count    int     `json:"count"`
	Message  string  `json:"message"`
}

// Of makes the report. Known are the operations of every API that has a spec, in the order of the report's rows.
func Of(tally journal.Tally, known []*journal.Operation) Report {
	r := Report{Violations: []Violation{}, Omitted: tally.Omitted, Specified: len(known) > 0}
	r.Coverage, r.Unchecked = cover(tally.Calls, known)
	r.Operations = len(r.Coverage)
	for _, row := range r.Coverage {
		r.Called += min(row.Calls, 1)
	}
	for _, v := range tally.Violations {
		requests := append([]int64{}, v.Requests...)
		slices.Sort(requests)
		r.Violations = append(r.Violations, Violation{v.Rule, v.Operation, requests, v.Count, secret.Hide(v.Message)})
	}
	return r
}

func cover(all []journal.Calls, known []*journal.Operation) (rows []Coverage, unchecked []string) {
	type key struct{ api, id string }
	called := map[string]bool{}
	withoutRow := map[key]journal.Calls{}
	for _, calls := range all {
		op := calls.Operation
		called[op.API] = true
		if op.ID != "" {
			withoutRow[key{op.API, op.ID}] = calls
		}
	}
	rows = []Coverage{}
	add := func(op *journal.Operation) {
		calls := withoutRow[key{op.API, op.ID}]
		rows = append(rows, Coverage{op.API, op.ID, calls.Count, append([]int{}, calls.Statuses...)})
		delete(withoutRow, key{op.API, op.ID})
	}
	isUsers := map[string]bool{} // the user may have given an API the name of one of ours
	for _, op := range known {
		isUsers[op.API] = isUsers[op.API] || op.UserAPI
	}
	for _, calls := range all {
		isUsers[calls.Operation.API] = isUsers[calls.Operation.API] || calls.Operation.UserAPI
	}
	specified := map[string]bool{}
	for _, op := range known {
		belongs := op.UserAPI == isUsers[op.API] && !op.Unlisted
		specified[op.API] = specified[op.API] || belongs
		if called[op.API] && belongs || withoutRow[key{op.API, op.ID}].Count > 0 {
			add(op)
		}
	}
	for _, calls := range all { // an API with no spec has only the operations that were called
		op := calls.Operation
		if specified[op.API] || withoutRow[key{op.API, op.ID}].Count == 0 {
			continue
		}
		add(op)
		unchecked = xslices.AddNew(unchecked, op.API)
	}
	return rows, unchecked
}

// CalledRows returns the rows of the operations that got a request.
func (r Report) CalledRows() []Coverage {
	return xslices.Where(r.Coverage, func(c Coverage) bool { return c.Calls > 0 })
}

// Checked counts the operations that a spec describes, and those of them that got a request.
func (r Report) Checked() (operations, called int) {
	for _, row := range r.Coverage {
		if !slices.Contains(r.Unchecked, row.API) {
			operations++
			called += min(row.Calls, 1)
		}
	}
	return operations, called
}

// Subject is the rule, and the operation if there is one.
func (v Violation) Subject() string {
	if v.Operation == "" {
		return string(v.Rule)
	}
	return string(v.Rule) + " on " + v.Operation
}

// Whose says whose mistake it is: the "client" or the "server".
func (v Violation) Whose() string {
	if v.Rule == journal.InvalidResponse {
		return "server"
	}
	return "client"
}
