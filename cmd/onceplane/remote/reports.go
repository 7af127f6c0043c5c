package remote

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/mitchellh/go-wordwrap"

	"github.com/onceplane/onceplane/handlers/admin"
	"github.com/onceplane/onceplane/internal/visible"
)

// VerdictText has the result on its first line, and then each finding with its fix.
func VerdictText(v admin.Verdict) string {
	var text strings.Builder
	text.WriteString(visible.Text(strings.ToUpper(string(v.Result))) + "\n")
	for _, f := range v.Findings {
		if f.Ignored {
			f.Severity = "ignored"
		}
		heading := fmt.Sprintf("%s: %s on %s (%s)", f.Severity, f.Rule, f.Operation, requests(f.Requests, len(f.Requests)))
		text.WriteString(section(heading, f.Message, "Fix: "+f.Fix))
	}
	if len(v.Reasons) > 0 {
		text.WriteString(section("not judged:", v.Reasons...))
	}
	if v.Basis != "" {
		text.WriteString("\nThis pass rests on " + visible.Text(string(v.Basis)) + ".\n")
	}
	return text.String()
}

// ContractText shows the operations that were called, or else all of them, and then the violations.
func ContractText(c admin.Contract, uncalledToo bool) string {
	if c.Operations == 0 && len(c.Violations) == 0 {
		return "No request has come with this sandbox's credentials.\n"
	}
	var text strings.Builder
	text.WriteString(contractSummary(c))
	rows := [][]string{{"OPERATION", "API", "CALLS", "STATUSES"}}
	for _, row := range c.Coverage {
		if row.Calls > 0 || uncalledToo {
			statuses := strings.Trim(fmt.Sprint(row.Statuses), "[]")
			rows = append(rows, []string{row.Operation, row.API, strconv.Itoa(row.Calls), statuses})
		}
	}
	if len(rows) > 1 {
		text.WriteString("\n" + table(rows))
	}
	for _, v := range c.Violations {
		heading := fmt.Sprintf("%s, by the %s (%s)", v.Subject(), v.Whose(), requests(v.Requests, v.Count))
		text.WriteString(section(heading, v.Message))
	}
	if c.Omitted > 0 {
		fmt.Fprintf(&text, "\n%d more were not kept.\n", c.Omitted)
	}
	return text.String()
}

// contractSummary counts only what a spec describes.
func contractSummary(c admin.Contract) (text string) {
	operations, called := c.Checked()
	if operations > 0 || len(c.Unchecked) == 0 {
		violations := english.Plural(len(c.Violations)+c.Omitted, "violation", "")
		text = fmt.Sprintf("%d of %d operations called, %s\n", called, operations, violations)
	}
	for _, api := range c.Unchecked {
		text += fmt.Sprintf("Nothing was checked for %s, which has no spec. Give serve its --spec.\n", visible.Text(api))
	}
	return text
}

func section(heading string, paragraphs ...string) string {
	lines := []string{"\n" + visible.Text(heading)}
	for _, paragraph := range paragraphs {
		lines = append(lines, strings.Split(wordwrap.WrapString(visible.Text(paragraph), 78), "\n")...)
	}
	return strings.Join(lines, "\n  ") + "\n"
}

// requests names the first few of so many, by their numbers in the journal.
func requests(seqs []int64, count int) string {
	const most = 5
	var names []string
	for _, seq := range seqs[:min(len(seqs), most)] {
		names = append(names, fmt.Sprint("#", seq))
	}
	if count > len(names) {
		names = append(names, fmt.Sprint(count-len(names), " more"))
	}
	return english.WordSeries(names, "and")
}
