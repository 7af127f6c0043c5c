package probe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/run"
)

// Conclude implements [run.Method].
func (p *Probe) Conclude(report *run.Report) {
	report.Basis = "responses"
	var bare, unlisted, last []string
	for _, w := range p.writes {
		name := w.Operation.ID
		_, noList := p.unlisted.Load(name)
		switch {
		case !w.keyed() && !w.tagged():
			bare = append(bare, name)
		case noList:
			unlisted = append(unlisted, name)
		}
		if w.keyed() && w.next == nil && p.hasPair() {
			last = append(last, name)
		}
	}
	say := func(names []string, format string) {
		if len(names) > 0 {
			report.Untested = append(report.Untested, fmt.Sprintf(format, strings.Join(distinct(names), ", ")))
		}
	}
	say(bare, "The writes with neither a key nor If-Match: %s. If a key has a name of its own, give it with --key.")
	say(unlisted, "Whether %s runs twice after a disconnect: a GET of the same path did not list what it made.")
	say(last, "The key of %s on another operation: no other write follows it.")
	if !slices.ContainsFunc(p.writes, (*write).tagged) {
		report.Untested = append(report.Untested, "ETags: the command made no write with a tag in If-Match.")
	}
	if p.options.narrowed() {
		report.Untested = append(report.Untested, "The operations and experiments that the flags leave out.")
	}
}
