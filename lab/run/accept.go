package run

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// This file sets aside the findings that the user knows of, and has accepted.

// An Acceptance is an entry under accept in the config file.
type Acceptance struct {
	Operation string `json:"operation" config:"operation" required:"true" help:"The operation that has the finding, or * for any."`
	Finding   string `json:"finding" config:"finding" required:"true" help:"A rule, an outcome such as unsafe, or an experiment."`
	Scenario  string `json:"scenario,omitempty" config:"scenario" help:"Accept it only under this scenario or experiment."`
	Reason    string `json:"reason,omitempty" config:"reason" required:"true" help:"Why it is accepted. Reports show this."`
	Line      int    `json:"-"`
}

// An AcceptedProblem is one that does not count, and the first entry that says so.
type AcceptedProblem struct {
	Problem
	By *Acceptance
}

// SetAsideAccepted moves those of a run's Problems that the user accepts to its Accepted, and mends its outcome.
// A method calls it before it decides whether the run fails.
func (o *Options) SetAsideAccepted(r *Run) {
	var open []Problem
	for _, problem := range r.Problems {
		at := slices.IndexFunc(o.Accept, func(a Acceptance) bool { return o.covers(a, r, &problem) })
		if at < 0 {
			open = append(open, problem)
			continue
		}
		r.Accepted = append(r.Accepted, AcceptedProblem{problem, &o.Accept[at]})
	}
	r.Problems = open
	switch {
	case len(r.Accepted) == 0, r.Outcome == "":
	case len(open) == 0:
		r.Outcome = Accepted
	default:
		r.Outcome = open[0].Outcome
	}
}

func (o *Options) covers(a Acceptance, r *Run, p *Problem) bool {
	return slices.Contains(p.findings(), a.Finding) && o.reaches(a, r, p.operationIn(r))
}

func (p *Problem) findings() []string {
	switch {
	case p.AcceptedAs != nil:
		return p.AcceptedAs
	case p.Outcome == "" && p.Operation != "": // of a clean run
		return []string{cmp.Or(p.Rule, string(Unsafe)), string(Unsafe)}
	}
	return []string{cmp.Or(p.Rule, string(p.Outcome)), string(p.Outcome)}
}

// reaches reports whether an entry is about this operation in this run.
func (o *Options) reaches(a Acceptance, r *Run, operation string) bool {
	isOperation := a.Operation == EveryOperation || o.Names(a.Operation, operation)
	return isOperation && (a.Scenario == "" || a.Scenario == r.Scenario.Name)
}

func (p *Problem) operationIn(r *Run) string { return cmp.Or(p.Operation, r.Operation) }

// IsAccepted reports whether the run had problems, and all are accepted.
func (r *Run) IsAccepted() bool { return len(r.Accepted) > 0 && len(r.Problems) == 0 }

// Found is the outcome that the run would have if nothing were accepted.
func (r *Run) Found() Outcome {
	if r.Outcome == Accepted {
		return r.Accepted[0].Outcome
	}
	return r.Outcome
}

// AcceptedBy returns the entries that accept any of the run's problems, each once.
func (r *Run) AcceptedBy() (entries []*Acceptance) {
	for _, accepted := range r.Accepted {
		if !slices.Contains(entries, accepted.By) {
			entries = append(entries, accepted.By)
		}
	}
	return entries
}

// EveryProblem returns the run's Problems, and then those that are accepted.
func (r *Run) EveryProblem() []Problem {
	all := slices.Clone(r.Problems)
	for _, accepted := range r.Accepted {
		all = append(all, accepted.Problem)
	}
	return all
}

// maskReasons also makes each one line.
func (r *Report) maskReasons() {
	for i := range r.Method.Options.Accept {
		entry := &r.Method.Options.Accept[i]
		entry.Reason = r.Hide(strings.Join(strings.Fields(entry.Reason), " "))
	}
}

// EntriesToAccept returns the narrowest entries that would accept what a failing report found. They have no reason.
func (r *Report) EntriesToAccept() (entries []Acceptance) {
	if !slices.ContainsFunc(r.EveryRun(), func(run *Run) bool { return run.Fails }) {
		return nil
	}
	for _, run := range r.EveryRun() {
		if run != &r.Clean && !run.Fails && !r.Method.BlocksPass(run) {
			continue
		}
		for _, problem := range run.Problems {
			entry := Acceptance{Operation: problem.operationIn(run), Finding: problem.findings()[0]}
			if entry.Operation == EveryOperation {
				entry.Scenario = run.Scenario.Name
			}
			if slices.Contains(r.Method.Acceptable, entry.Finding) && !slices.Contains(entries, entry) {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

// Warnings name the entries under accept that matched nothing, if all the runs were made.
func (r *Report) Warnings() (warnings []string) {
	o := r.Method.Options
	if r.Method.Narrowed || r.Obstacle != "" || r.Count("") > 0 {
		return nil
	}
	for _, entry := range o.Accept {
		if !slices.ContainsFunc(r.EveryRun(), func(run *Run) bool { return o.matchesIn(entry, run) }) {
			warnings = append(warnings, r.Hide(fmt.Sprintf(
				"%s, line %d accepts %s on %s, but that matched nothing. If it is mended, remove the entry.",
				o.Config.Path, entry.Line, entry.Finding, entry.Operation)))
		}
	}
	return warnings
}

// matchesIn is true too of a finding that only warns, or that --ignore excuses.
func (o *Options) matchesIn(a Acceptance, r *Run) bool {
	for _, f := range r.Findings {
		if f.Rule == a.Finding && o.reaches(a, r, f.Operation) {
			return true
		}
	}
	return slices.ContainsFunc(r.Accepted, func(p AcceptedProblem) bool { return o.covers(a, r, &p.Problem) })
}

// JSONAccept is the part of any method's JSON report that is about accepting findings.
type JSONAccept struct {
	ToAccept []Acceptance `json:"to_accept,omitempty"`
	Warnings []string     `json:"warnings,omitempty"`
}

// JSONAccept returns that part.
func (r *Report) JSONAccept() JSONAccept { return JSONAccept{r.EntriesToAccept(), r.Warnings()} }

// JSONAccepted is the part of a run in a JSON report that says what is accepted. Its outcome stays what was found.
type JSONAccepted struct {
	IsAccepted bool          `json:"accepted,omitempty"`
	AcceptedBy []*Acceptance `json:"accepted_by,omitempty"`
}

// JSONAccepted returns that part.
func (r *Run) JSONAccepted() JSONAccepted { return JSONAccepted{r.IsAccepted(), r.AcceptedBy()} }
