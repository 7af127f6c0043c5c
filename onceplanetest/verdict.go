package onceplanetest

import (
	"fmt"
	"strings"
)

// A Result is a verdict in one word.
type Result string

// The results.
const (
	Pass         Result = "pass"
	Fail         Result = "fail"
	Inconclusive Result = "inconclusive"
)

// A Severity says how much a finding weighs.
type Severity string

// The severities.
const (
	Error   Severity = "error" // fails the verdict, unless it is ignored
	Warning Severity = "warning"
)

// A Verdict says whether a client retried safely.
type Verdict struct {
	Result   Result
	Findings []Finding
	// Reasons say why the requests cannot be judged, such as a fault that never fired.
	Reasons []string
}

// A Finding is one mistake of the client's.
type Finding struct {
	// Rule is a name such as key-changed-on-retry.
	Rule      string
	Severity  Severity
	Operation string
	// Requests prove it. They are numbered from 1, in the order of their arrival.
	Requests     []int64
	Message, Fix string
	Ignored      bool
}

// String is a report for people.
func (v Verdict) String() string {
	var report strings.Builder
	report.WriteString(string(v.Result))
	for _, f := range v.Findings {
		if f.Ignored {
			f.Severity = "ignored"
		}
		fmt.Fprintf(&report, "\n\n%s: %s on %s\n  %s\n  Fix: %s", f.Severity, f.Rule, f.Operation, f.Message, f.Fix)
	}
	for _, reason := range v.Reasons {
		report.WriteString("\n\nnot judged: " + reason)
	}
	return report.String()
}

// Verdict judges all requests so far. A rule that is ignored, as RULE or RULE:OPERATION, does not fail it.
func (c *Cloud) Verdict(ignore ...string) Verdict {
	c.t.Helper()
	ignores, err := c.sandboxes.ParseIgnores(ignore)
	c.must(err)
	judged, err := c.sandbox.Verdict(ignores...)
	c.must(err)
	v := Verdict{Result: Result(judged.Result), Reasons: judged.Reasons}
	for _, f := range judged.Findings {
		v.Findings = append(v.Findings,
			Finding{f.Rule, Severity(f.Severity), f.Operation, f.Requests, f.Message, f.Fix, f.Ignored})
	}
	return v
}

// RequirePass ends the test unless the [Cloud.Verdict] is a pass. It logs the warnings of one that is.
func (c *Cloud) RequirePass(ignore ...string) {
	c.t.Helper()
	v := c.Verdict(ignore...)
	switch {
	case v.Result != Pass:
		c.t.Fatalf("onceplanetest: the verdict is %s", v)
	case len(v.Findings) > 0:
		c.t.Logf("onceplanetest: the verdict is %s", v)
	}
}
