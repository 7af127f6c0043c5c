package probe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/prose"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/run"
)

// This file says what a probe's result rests on, and what it leaves out.

// Conclude implements [run.Method].
func (p *Probe) Conclude(report *run.Report) {
	report.Basis = p.basis()
	report.Untested = p.untested()
	if slices.ContainsFunc(report.Runs, func(r *run.Run) bool { return p.blocksPass(r) && !r.ServiceDied() }) {
		report.Notes = append(report.Notes,
			"A probe passes only if replay, race, stale-tag and tag-race are settled on every write.")
	}
}

// A sourceUse is a source that has shown a write of the operation to run once.
type sourceUse struct {
	operation string
	source    source
}

func (p *Probe) restsOn(w *write, s source) bool {
	_, found := p.sourceUses.Load(sourceUse{w.Operation.ID, s})
	return found
}

func (p *Probe) seesEffectsOf(w *write) bool {
	return p.restsOn(w, theObserver) || p.restsOn(w, outgoingWrites)
}

func (p *Probe) basis() string {
	if !slices.ContainsFunc(p.writes, p.seesEffectsOf) {
		return "responses alone, so charges, mail and other effects were not seen"
	}
	var sources []string
	for _, s := range []source{theObserver, outgoingWrites, responses} {
		if slices.ContainsFunc(p.writes, func(w *write) bool { return p.restsOn(w, s) }) {
			sources = append(sources, string(s))
		}
	}
	return prose.Series(sources)
}

func (p *Probe) untested() (sentences []string) {
	say := func(format string, holds func(*write) bool) {
		names := operationsOf(p.writes, holds)
		if len(names) > 0 {
			sentences = append(sentences, fmt.Sprintf(format, strings.Join(names, ", ")))
		}
	}
	say("The writes with no key, event id or precondition: %s. If a key has a name of its own, give it with --key.",
		func(w *write) bool { return !w.promises() })
	say("The effects of %s that its responses do not show. Give --observe, or probe a service with its APIs.",
		func(w *write) bool { return p.restsOn(w, responses) && !p.seesEffectsOf(w) })
	sentences = append(sentences, p.unmetNeeds()...)
	if !slices.ContainsFunc(p.writes, (*write).tagged) {
		sentences = append(sentences, "ETags: the command made no write with a tag in If-Match.")
	}
	if p.options.narrowed() {
		sentences = append(sentences, "The operations and experiments that the flags leave out.")
	}
	return sentences
}

// unmetNeeds has a sentence for each reason.
func (p *Probe) unmetNeeds() (sentences []string) {
	reasons, needs := xslices.Group(p.unmet, func(need unmetNeed) string { return need.why })
	for _, why := range reasons {
		experiments := xslices.Distinct(needs[why], func(need unmetNeed) string { return need.experiment })
		operations := xslices.Distinct(needs[why], func(need unmetNeed) string { return need.operation })
		sentences = append(sentences, fmt.Sprintf("%s on %s: %s.",
			prose.Series(experiments), strings.Join(operations, ", "), why))
	}
	return sentences
}
