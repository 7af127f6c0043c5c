package report

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/internal/prose"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/run"
)

// This file words what the user has accepted, and how to accept the rest.

// An acceptance is an entry under accept, told through the worst problem that it matched.
type acceptance struct {
	*run.Acceptance
	Problem *run.Problem
	Runs    []*run.Run
}

func acceptances(report *run.Report) (all []*acceptance) {
	for _, r := range report.EveryRun() {
		for i := range r.Accepted {
			accepted := &r.Accepted[i]
			at := slices.IndexFunc(all, func(a *acceptance) bool { return a.Acceptance == accepted.By })
			if at < 0 {
				at = len(all)
				all = append(all, &acceptance{Acceptance: accepted.By, Problem: &accepted.Problem})
			}
			a := all[at]
			if a.Problem.Cost == "" && accepted.Cost != "" {
				a.Problem = &accepted.Problem
			}
			a.Runs = xslices.AddNew(a.Runs, r)
		}
	}
	return all
}

func (p *page) accepted(report *run.Report) {
	for _, a := range acceptances(report) {
		p.paragraph(span{"Accepted: ", yellow}, span{a.Problem.Title, bold})
		p.field("Entry", a.Finding+" on "+a.Operation)
		p.field("Reason", a.Reason)
		if a.Problem.Cost != "" {
			p.field("Cost", a.Problem.Cost+".")
		}
		p.field("In", listScenarios(a.Runs))
		p.line()
	}
}

// howToAccept puts each entry on a line of its own, however long, so that it can be pasted.
func (p *page) howToAccept(report *run.Report) {
	advice, lines := entriesToPaste(report)
	if len(lines) == 0 {
		return
	}
	p.paragraph(span{}, span{text: advice})
	for _, line := range lines {
		p.line(span{line, cyan})
	}
	p.line()
}

// entriesToPaste returns the lines of YAML that would accept what failed, and says where they go.
func entriesToPaste(report *run.Report) (advice string, lines []string) {
	options := report.Method.Options
	file := cmp.Or(options.Config.Path, "a file for --config")
	for _, entry := range report.EntriesToAccept() {
		members := []string{"operation: " + yamlText(entry.Operation), "finding: " + entry.Finding}
		if entry.Scenario != "" {
			members = append(members, "scenario: "+entry.Scenario)
		}
		lines = append(lines, "  - {"+strings.Join(members, ", ")+", reason: WHY}")
	}
	switch {
	case len(lines) == 0:
		return "", nil
	case options.Config.Has("accept"):
		return "To accept what you cannot fix, add it under accept in " + file + ":", lines
	}
	return "To accept what you cannot fix, add it to " + file + ":", slices.Insert(lines, 0, "accept:")
}

var needsNoQuotes = regexp.MustCompile(`^[A-Za-z][\w ./-]*[\w/]$`)

func yamlText(text string) string {
	if needsNoQuotes.MatchString(text) && !strings.EqualFold(text, "null") {
		return text
	}
	return strconv.Quote(text)
}

// reasons says why a run's problems are accepted.
func reasons(r *run.Run) string {
	return strings.Join(xslices.Map(r.AcceptedBy(), func(entry *run.Acceptance) string { return entry.Reason }), "; ")
}

// listScenarios counts the runs, and names their scenarios.
func listScenarios(runs []*run.Run) string {
	names := xslices.Distinct(runs, func(r *run.Run) string { return cmp.Or(r.Scenario.Name, "the clean run") })
	return english.Plural(len(runs), "run", "") + ": " + prose.Series(names) + "."
}
