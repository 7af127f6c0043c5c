package verdict

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/evidence"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
)

// Result is a verdict in one word.
type Result string

// The results.
const (
	Pass         Result = "pass"
	Fail         Result = "fail"
	Inconclusive Result = "inconclusive"
)

// Severity says whether a finding fails the verdict.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Verdict is the judgement of one journal.
type Verdict struct {
	Result   Result    `json:"result"`
	Findings []Finding `json:"findings"` // errors first, then by first request
	// Reasons say what the journal cannot show. Any of them keeps a verdict from passing.
	Reasons []string `json:"reasons"`
	// Basis is what a pass rests on. It is empty for any other result.
	Basis Basis `json:"basis,omitempty"`
}

// A Basis is a source of evidence.
type Basis string

// The sources, from the surest.
const (
	ExactCounts Basis = "exact counts"
	Responses   Basis = "responses"
)

// Judge gives the verdict on a journal that was recorded under the given faults.
func Judge(record journal.Snapshot, faults []fault.Fault, ignores []Ignore) Verdict {
	v := Verdict{Findings: Findings(record.Entries, evidence.Of(record.Entries), ignores), Reasons: reasons(record, faults)}
	for _, f := range v.Findings {
		if f.Unproven() {
			v.Reasons = xslices.AddNew(v.Reasons, "it is not known whether "+f.Operation+" ran twice")
		}
	}
	switch {
	case slices.ContainsFunc(v.Findings, func(f Finding) bool { return f.Fails() }):
		v.Result = Fail
	case len(v.Reasons) > 0:
		v.Result = Inconclusive
	case slices.ContainsFunc(record.Entries, func(e journal.Entry) bool { return e.Operation.Proxied }):
		v.Result = Pass
		v.Basis = Responses
	default:
		v.Result = Pass
		v.Basis = ExactCounts
	}
	return v
}

// Findings judges the entries of one execution of a client, errors first. The evidence covers at least those entries.
func Findings(entries []journal.Entry, proof *evidence.Run, ignores []Ignore) []Finding {
	h := newHistory(entries, proof)
	all := []Finding{}
	for i := range rules {
		all = append(all, h.apply(&rules[i])...)
	}
	all = append(all, unprovenRepeats(proof, all)...)
	all = append(all, stateDiffers(proof)...)
	apiOf := map[string]string{}
	for i := range entries {
		apiOf[entries[i].Operation.ID] = entries[i].Operation.API
	}
	for i := range all {
		f := &all[i]
		slices.Sort(f.Requests)
		f.Requests = slices.Compact(f.Requests)
		api := apiOf[f.Operation]
		f.Ignored = Ignores(ignores, f.Rule, api, f.Operation) ||
			Ignores(ignores, ruleNamed(f.Rule).partOf, api, f.Operation)
	}
	slices.SortStableFunc(all, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Requests[0], b.Requests[0]))
	})
	return all
}

// apply runs a rule on every attempt. What it finds in one request is one finding, however often the client retried it.
func (h *history) apply(rule *rule) []Finding {
	if rule.check == nil {
		return nil
	}
	type subject struct {
		operation string
		severity  Severity
		request   *request
	}
	var all []Finding
	found := map[subject]int{}
	for _, a := range h.attempts {
		c := rule.check(h, a)
		if c == nil {
			continue
		}
		s := subject{a.Operation.ID, c.severity, a.request}
		if rule.perOperation {
			s.request = nil
		}
		if _, ok := found[s]; !ok {
			found[s] = len(all)
			all = append(all, Finding{
				Rule:         rule.name,
				Severity:     c.severity,
				Operation:    s.operation,
				Message:      c.message(),
				Fix:          c.fix,
				Doubt:        c.doubt,
				assumesRetry: rule.assumesRetry && a.prev != nil && !a.sameKey(a.prev),
			})
		}
		f := &all[found[s]]
		if (a.Operation.Proxied || c.doubt != nil) && f.Evidence != Observed {
			f.Evidence = cmp.Or(c.evidence, Observed)
			f.Message = c.message()
		}
		for _, proof := range c.proof {
			f.Requests = append(f.Requests, proof.Seq)
		}
	}
	return all
}

func reasons(record journal.Snapshot, faults []fault.Fault) []string {
	all := []string{}
	switch {
	case record.Missed != "":
		all = append(all, record.Missed)
	case len(record.Entries) == 0:
		all = append(all, "the journal is empty: no request has come with this sandbox's credentials")
	}
	for _, f := range faults {
		if f.Hits == 0 {
			all = append(all, fmt.Sprintf("the %s fault on %s never fired", f.Kind, f.Operation))
		}
	}
	for i := range record.Entries {
		e := &record.Entries[i]
		if e.Working && e.Operation.Writes() {
			all = append(all, fmt.Sprintf("request #%d (%s) is still in flight", e.Seq, e.Operation.ID))
		}
	}
	failed := xslices.First(record.Entries, func(e journal.Entry) bool { return e.UpstreamFailure != "" })
	if failed.UpstreamFailure != "" {
		all = append(all, failed.UpstreamFailure)
	}
	return all
}
