package onceplanetest

import (
	"fmt"
	"strings"
)

// A Contract says which operations the requests covered, and where they left the spec.
type Contract struct {
	// Operations counts those of the APIs that were called, and Called those of them that got a request.
	Operations, Called int
	// Coverage has a row for each of the Operations.
	Coverage   []Coverage
	Violations []Violation
}

// Coverage is what was seen of one operation.
type Coverage struct {
	Operation string
	Calls     int
	// Statuses are those that the client was sent, in ascending order.
	Statuses []int
}

// A Violation is one difference from the spec, however many requests had it.
type Violation struct {
	// Rule is unknown-route, unknown-parameter, invalid-request, deprecated or, for an upstream's mistake,
	// invalid-response.
	Rule string
	// Operation is empty for an unknown route.
	Operation string
	// Requests are the first 20 that had it. They are numbered from 1, in the order of their arrival.
	Requests []int64
	Message  string
}

// String is a report for people.
func (c Contract) String() string {
	var report strings.Builder
	fmt.Fprintf(&report, "%d of %d operations called", c.Called, c.Operations)
	for _, v := range c.Violations {
		fmt.Fprintf(&report, "\n\n%s\n  %s", strings.TrimSuffix(v.Rule+" on "+v.Operation, " on "), v.Message)
	}
	return report.String()
}

// Contract reports on all requests so far.
func (c *Cloud) Contract() Contract {
	report := c.sandbox.Contract()
	contract := Contract{Operations: report.Operations, Called: report.Called}
	for _, row := range report.Coverage {
		contract.Coverage = append(contract.Coverage, Coverage{row.Operation, row.Calls, row.Statuses})
	}
	for _, v := range report.Violations {
		contract.Violations = append(contract.Violations, Violation{string(v.Rule), v.Operation, v.Requests, v.Message})
	}
	return contract
}

// RequireContract ends the test if the [Cloud.Contract] has a violation.
func (c *Cloud) RequireContract() {
	c.t.Helper()
	contract := c.Contract()
	if len(contract.Violations) > 0 {
		c.t.Fatalf("onceplanetest: the contract is broken; %s", contract)
	}
}
