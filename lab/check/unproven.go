package check

import (
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/verdict"
)

// This file words what a check could not prove, and what would settle it.

func unprovenProblems(findings []verdict.Finding) []run.Problem {
	var problems []run.Problem
	for _, f := range findings {
		if !f.Unproven() {
			continue
		}
		p := run.Problem{
			Outcome:    Unproven,
			Rule:       f.Rule,
			Operation:  f.Operation,
			AcceptedAs: []string{string(Unproven), f.Rule, string(Unsafe)}, // who accepts a duplicate accepts that there may be one
			Title:      f.Title(),
			Message:    f.Message,
			Requests:   f.Requests,
			Fix: "If a repeat does the work again, send one idempotency key with every attempt, or retry only what the " +
				"server has refused. To find out, check again with one of the lines below.",
		}
		if f.Doubt.Key != "" {
			p.Title = "a retry kept a key that the spec does not declare"
			p.Fix = "Say whether the API honours that key, with one of the lines below."
		}
		problems = append(problems, p)
	}
	return problems
}

// offerFlags gives each unproven problem the flags that would settle it, and all the others of its kind.
func offerFlags(report *run.Report) {
	var operations, ids, keys []string
	for _, r := range report.EveryRun() {
		for _, f := range r.Findings {
			switch {
			case !f.Unproven():
			case f.Doubt.Key != "":
				keys = appendNew(keys, f.Doubt.Key)
			default:
				operations = appendNew(operations, f.Operation)
				ids = appendNew(ids, f.Doubt.ID)
			}
		}
	}
	forKeys := []run.Offer{
		{Flags: flagWith("--key", keys), If: "the API honours it"},
		{Flags: "--key none", If: "it does not"},
	}
	forWrites := []run.Offer{{Flags: flagWith("--idempotent", operations), If: "a repeat of each does no harm"}}
	if len(ids) > 0 {
		forWrites = append(forWrites, run.Offer{Flags: flagWith("--id", ids), If: "the response names there what was made"})
	} else {
		forWrites = append(forWrites, run.Offer{Flags: "--id body:PATH", If: "the response names what was made, at that dotted path"})
	}
	forWrites = append(forWrites, run.Offer{Flags: "--observe 'COMMAND'", If: "a command can print a count or a list that each of these writes changes"})

	for _, r := range report.EveryRun() {
		for i := range r.Problems {
			p := &r.Problems[i]
			at := slices.IndexFunc(r.Findings, func(f verdict.Finding) bool { return f.Unproven() && f.Message == p.Message })
			switch {
			case at < 0:
			case r.Findings[at].Doubt.Key != "":
				p.Offers = forKeys
			default:
				p.Offers = forWrites
			}
		}
	}
}

func appendNew(all []string, one string) []string {
	if one == "" || slices.Contains(all, one) {
		return all
	}
	return append(all, one)
}

// flagWith gives a flag all the values at once.
func flagWith(flag string, values []string) string {
	escaped := make([]string, len(values))
	for i, value := range values {
		escaped[i] = run.EscapeCommas(value)
	}
	return flag + " " + shellescape.Quote(strings.Join(escaped, ","))
}
