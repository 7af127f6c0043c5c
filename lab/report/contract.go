package report

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/contract"
	"github.com/onceplane/onceplane/lab/run"
)

// mostViolations is how many the text lists. The JSON and the HTML have all.
const mostViolations = 10

// specifiedContract returns the clean run's contract report, or nil if there was no spec to hold the run against.
func specifiedContract(report *run.Report) *contract.Report {
	c := report.Clean.Contract
	if c != nil && c.Specified && len(report.Clean.Entries) > 0 {
		return c
	}
	return nil
}

// coverage says in a sentence or two what the clean run called, and how it kept to the spec.
func coverage(c *contract.Report) string {
	operations, called := c.Checked()
	var sentences []string
	if operations > 0 || len(c.Unchecked) == 0 {
		sentences = append(sentences, fmt.Sprintf("The clean run called %d of %s, and %s",
			called, english.Plural(operations, "operation", ""), conformance(c)))
	}
	for _, api := range c.Unchecked {
		sentences = append(sentences, "Nothing was checked for "+api+", which has no spec.")
	}
	return strings.Join(sentences, " ")
}

func conformance(c *contract.Report) string {
	if len(c.Violations) == 0 {
		return "kept to the spec."
	}
	return "had " + english.Plural(len(c.Violations)+c.Omitted, "violation", "") + " of the spec. Violations do not change the result."
}

func (p *page) contract(c *contract.Report) {
	if c == nil {
		return
	}
	p.paragraph(span{"Contract: ", bold}, span{text: coverage(c)})
	for _, v := range xslices.AtMost(c.Violations, mostViolations) {
		p.paragraph(span{text: "  - "}, span{text: v.Subject() + ": " + v.Message + cited(v)})
	}
	more := len(c.Violations) - mostViolations
	if more > 0 {
		p.paragraph(span{text: "  - "}, span{text: fmt.Sprintf("%d more, which --json and --html list.", more)})
	}
	p.line()
}

// cited names the first request that had a violation, and counts the others.
func cited(v contract.Violation) string {
	var parts []string
	if len(v.Requests) > 0 {
		parts = append(parts, fmt.Sprint("request #", v.Requests[0]))
	}
	if v.Count > 1 {
		parts = append(parts, fmt.Sprint(v.Count, " times in all"))
	}
	if len(parts) == 0 {
		return ""
	}
	return " (" + strings.Join(parts, ", ") + ")"
}
