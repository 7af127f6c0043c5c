package verdict

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/suggest"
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

// Ignore excuses a rule: on one operation, or on all if Operation is empty.
type Ignore struct{ Rule, Operation string }

// Ignores reports whether any of the ignores excuses the rule on an operation of the API.
func Ignores(ignores []Ignore, rule, api, operation string) bool {
	return slices.ContainsFunc(ignores, func(ignore Ignore) bool {
		return ignore.Rule == rule && (ignore.Operation == "" || journal.Names(ignore.Operation, api, operation))
	})
}

// ParseIgnores reads values of the form RULE[:OPERATION]. A value may hold
// several, separated by commas. The operations are those that may be named; if they are nil,
// any may. More are the names of the caller's own rules.
func ParseIgnores(values, operations []string, more ...string) ([]Ignore, error) {
	var ignores []Ignore
	known := append(Rules(), more...)
	for item := range strings.SplitSeq(strings.Join(values, ","), ",") {
		item = strings.TrimSpace(item)
		if item == "" {
			continue
		}
		name, operation, narrowed := strings.Cut(item, ":")
		if !slices.Contains(known, name) {
			return nil, errors.New(suggest.Unknown("rule", name, known))
		}
		if narrowed && operations != nil && !slices.Contains(operations, operation) {
			return nil, errors.New(suggest.Unknown("operation", operation, operations))
		}
		ignores = append(ignores, Ignore{name, operation})
	}
	return ignores, nil
}

// Judge gives the verdict on a journal that was recorded under the given faults.
func Judge(record journal.Snapshot, faults []fault.Fault, ignores []Ignore) Verdict {
	v := Verdict{Findings: Findings(record.Entries, evidence.Of(record.Entries), ignores), Reasons: reasons(record, faults)}
	for _, f := range v.Findings {
		reason := "it is not known whether " + f.Operation + " ran twice"
		if f.Unproven() && !slices.Contains(v.Reasons, reason) {
			v.Reasons = append(v.Reasons, reason)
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
		f.Ignored = Ignores(ignores, f.Rule, api, f.Operation) || Ignores(ignores, ruleNamed(f.Rule).partOf, api, f.Operation)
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
				Rule: rule.name, Severity: c.severity, Operation: s.operation, Message: c.message(), Fix: c.fix, Doubt: c.doubt,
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
		if e := &record.Entries[i]; e.Working && e.Operation.Writes() {
			all = append(all, fmt.Sprintf("request #%d (%s) is still in flight", e.Seq, e.Operation.ID))
		}
	}
	if i := slices.IndexFunc(record.Entries, func(e journal.Entry) bool { return e.UpstreamFailure != "" }); i >= 0 {
		all = append(all, record.Entries[i].UpstreamFailure)
	}
	return all
}
