// Package verdict judges a client's retries from a journal. It is pure: it reads
// no clock and keeps no state. Of this module it imports only journal, fault and suggest.
package verdict

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/suggest"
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
}

// Finding is one mistake of the client's.
type Finding struct {
	Rule      string   `json:"rule"`
	Severity  Severity `json:"severity"`
	Operation string   `json:"operation"`
	Requests  []int64  `json:"requests"` // the seqs that prove it, in order
	Message   string   `json:"message"`
	Fix       string   `json:"fix"`
	Ignored   bool     `json:"ignored,omitempty"`
	Evidence  Evidence `json:"evidence,omitempty"` // only on an upstream
}

// Fails reports whether the finding makes a verdict fail.
func (f *Finding) Fails() bool { return f.Severity == Error && !f.Ignored }

// Ignore excuses a rule: on one operation, or on all if Operation is empty.
type Ignore struct{ Rule, Operation string }

// Ignores reports whether any of the ignores excuses the rule on the operation.
func Ignores(ignores []Ignore, rule, operation string) bool {
	return slices.Contains(ignores, Ignore{Rule: rule}) || slices.Contains(ignores, Ignore{rule, operation})
}

// ParseIgnores reads values of the form RULE[:OPERATION]. A value may hold
// several, separated by commas. The operations are those that may be named; if they are nil,
// any may. More are the names of the caller's own rules.
func ParseIgnores(values, operations []string, more ...string) ([]Ignore, error) {
	var ignores []Ignore
	known := append(Rules(), more...)
	for item := range strings.SplitSeq(strings.Join(values, ","), ",") {
		if item = strings.TrimSpace(item); item == "" {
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
	v := Verdict{Result: Pass, Findings: findings(newHistory(record.Entries)), Reasons: reasons(record, faults)}
	if len(v.Reasons) > 0 {
		v.Result = Inconclusive
	}
	for i := range v.Findings {
		f := &v.Findings[i]
		f.Ignored = Ignores(ignores, f.Rule, f.Operation) || Ignores(ignores, ruleNamed(f.Rule).partOf, f.Operation)
		if f.Fails() {
			v.Result = Fail
		}
	}
	return v
}

// findings runs every rule on every attempt. What one rule finds in one request
// is one finding, however often the client retried it.
func findings(h *history) []Finding {
	type subject struct {
		operation string
		severity  Severity
		request   *request
	}
	all := []Finding{}
	for _, rule := range rules() {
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
				all = append(all, Finding{Rule: rule.name, Severity: c.severity, Operation: s.operation, Message: c.message(), Fix: c.fix})
			}
			f := &all[found[s]]
			if a.Operation.Inferred && f.Evidence != Observed {
				f.Evidence, f.Message = cmp.Or(c.evidence, Observed), c.message()
			}
			for _, proof := range c.proof {
				f.Requests = append(f.Requests, proof.Seq)
			}
		}
	}
	for i := range all {
		slices.Sort(all[i].Requests)
		all[i].Requests = slices.Compact(all[i].Requests)
	}
	slices.SortStableFunc(all, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Requests[0], b.Requests[0]))
	})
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
