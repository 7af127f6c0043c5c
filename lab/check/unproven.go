package check

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/journal"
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
		if f.Doubt.MayBeMeant {
			p.Fix = "If the second request is a retry, send one idempotency key with every attempt."
		}
		problems = append(problems, p)
	}
	return problems
}

// offerFlags gives each unproven problem the flags that would settle it, and all the others of its kind on its API.
func offerFlags(report *run.Report) {
	options := report.Method.Options
	apiOf := options.APIOf
	byAPI := map[string]*doubts{}
	for _, r := range report.EveryRun() {
		for _, f := range r.Findings {
			if f.Unproven() {
				api := apiOf(f.Operation)
				byAPI[api] = cmp.Or(byAPI[api], &doubts{api: api, options: options})
				byAPI[api].add(&f)
			}
		}
	}
	for _, r := range report.EveryRun() {
		for i := range r.Problems {
			p := &r.Problems[i]
			at := slices.IndexFunc(r.Findings, func(f verdict.Finding) bool { return f.Unproven() && f.Message == p.Message })
			if at >= 0 {
				p.Offers = byAPI[apiOf(r.Findings[at].Operation)].offersFor(&r.Findings[at])
			}
		}
	}
}

// doubts are what is unproven on one API. That has no name unless the config file describes it.
type doubts struct {
	api                   string
	options               *run.Options
	operations, ids, keys []string
	ignores               []string
}

func (d *doubts) add(f *verdict.Finding) {
	if f.Doubt.MayBeMeant {
		d.ignores = xslices.AddNew(d.ignores, f.Rule+":"+f.Operation)
		return
	}
	if f.Doubt.Key != "" {
		d.keys = xslices.AddNew(d.keys, f.Doubt.Key)
		return
	}
	d.operations = xslices.AddNew(d.operations, journal.OwnID(d.api, f.Operation))
	if f.Doubt.ID != "" {
		d.ids = xslices.AddNew(d.ids, f.Doubt.ID)
	}
}

func (d *doubts) offersFor(f *verdict.Finding) []run.Offer {
	if f.Doubt.MayBeMeant {
		return []run.Offer{{Flags: "--ignore " + shellescape.Quote(strings.Join(d.ignores, ",")), If: "the client means to send both"}}
	}
	if f.Doubt.Key != "" {
		return []run.Offer{d.offer("key", d.keys, "the API honours it"), d.offer("key", []string{"none"}, "it does not")}
	}
	id := d.offer("id", d.ids, "the response names there what was made")
	if len(d.ids) == 0 {
		id = d.offer("id", []string{"body:PATH"}, "the response names what was made, at that dotted path")
	}
	return []run.Offer{
		d.offer("idempotent", d.operations, "a repeat of each does no harm"),
		id,
		{Flags: "--observe 'COMMAND'", If: "a command can print a count or a list that each of these writes changes"},
	}
}

// offer gives a setting all the values at once: as a flag, or as a line under the API's name in the file. If the file
// has such a line already, a second would be refused, but a flag adds to it.
func (d *doubts) offer(setting string, values []string, condition string) run.Offer {
	written := make([]string, len(values))
	if d.api != "" && !d.options.APIHas(d.api, setting) {
		for i, value := range values {
			written[i] = strconv.Quote(value)
		}
		return run.Offer{Flags: setting + ": [" + strings.Join(written, ", ") + "]", Under: "apis." + d.api, If: condition}
	}
	for i, value := range values {
		written[i] = run.EscapeCommas(strings.TrimSpace(d.api + " " + value))
	}
	return run.Offer{Flags: "--" + setting + " " + shellescape.Quote(strings.Join(written, ",")), If: condition}
}
