package console

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/report/timeline"
	"github.com/onceplane/onceplane/lab/verdict"
)

const (
	requestsPerPage = 50
	maxReasons      = 5
)

type timelineView struct {
	*frame
	Timeline timeline.View
	// Older is the cursor of the next page.
	Older   string
	Entries int
	Filter  timeline.Filter
	Result  timeline.Mark
	// Reasons are the first of the verdict's, and MoreReasons counts the rest.
	Reasons     []string
	MoreReasons int
	// Faults are those that will still hit a request, or hold one now.
	Faults     []fault.Fault
	Operations []*journal.Operation
	Outcomes   []timeline.Outcome
}

func drawTimeline(f *frame) error {
	request, err := f.seq("request")
	if err != nil {
		return err
	}
	before, err := f.seq("cursor")
	if err != nil {
		return err
	}
	judged, err := f.Sandbox.Verdict()
	if err != nil {
		return err
	}
	entries := f.Sandbox.Journal.Snapshot().Entries
	if f.Asked("resource") != "" {
		entries = f.Sandbox.History()
	}
	operations := f.Sandbox.Operations()
	isSpent := func(armed fault.Fault) bool { return armed.Hits >= armed.Times && armed.Held == 0 }
	isAskedFor := func(op *journal.Operation) bool { return op.IsNamed(f.Asked("operation")) }
	v := timelineView{
		frame: f, Entries: len(entries), Result: timeline.ResultMark(judged.Result), Reasons: judged.Reasons,
		Faults:     slices.DeleteFunc(f.Sandbox.Faults.List(), isSpent),
		Operations: f.offered(operations), Outcomes: timeline.Outcomes(),
		Filter: timeline.Filter{
			Operation: f.Asked("operation"), IsWholeName: slices.ContainsFunc(operations, isAskedFor),
			Key: f.Asked("key"), Outcome: f.Asked("outcome"), Resource: f.Asked("resource"),
			Request: request, WritesOnly: f.Asked("writes") != "",
		},
	}
	all := f.Asked("findings") == "all"
	if !all && len(v.Reasons) > maxReasons {
		v.MoreReasons = len(v.Reasons) - maxReasons
		v.Reasons = v.Reasons[:maxReasons]
	}
	v.Timeline, err = f.buildTimeline(entries, judged.Findings, timeline.Options{
		Filter: v.Filter, Limit: requestsPerPage, Before: before, AllFindings: all,
	})
	if err != nil {
		return err
	}
	if v.Timeline.Older > 0 {
		v.Older = strconv.FormatInt(v.Timeline.Older, 10)
	}
	return render(f, "timeline.html", v)
}

// buildTimeline adds to the options what every timeline of the console has.
func (f *frame) buildTimeline(entries []journal.Entry, findings []verdict.Finding, o timeline.Options) (timeline.View, error) {
	o.NewestFirst = true
	o.Open = strings.Fields(f.r.Header.Get(openHeader))
	o.Address = func(seq int64) string { return f.At("timeline", "request", strconv.FormatInt(seq, 10)) }
	view := timeline.Build(entries, findings, o)
	return view, f.markEndings(entries, view.Requests)
}

// markEndings adds what the journal does not know: whether the operation behind a 202 has succeeded.
func (f *frame) markEndings(entries []journal.Entry, requests []timeline.Request) error {
	started := map[string]*timeline.Attempt{}
	for _, r := range requests {
		for i, a := range r.Attempts {
			if a.JobID != "" {
				started[a.JobID] = &r.Attempts[i]
			}
		}
	}
	endings, err := f.Sandbox.Endings(entries, slices.Collect(maps.Keys(started)))
	for id, ending := range endings {
		switch {
		case ending.Failure != "":
			started[id].Ending.Mark = timeline.Mark{Sign: "✕", Word: "its operation failed", Tone: "bad"}
			started[id].Ending.Note = ending.Failure
		case ending.Running:
			started[id].Ending.Mark = timeline.Mark{Sign: "◐", Word: "its operation is running", Tone: "warn"}
		}
		if ending.Running && !f.Sandbox.Frozen {
			f.Version = "running" // which is never current, since the work ends with no request
		}
	}
	return err
}

// RepeatedByHand reports whether there is the finding that the start page's example brings about.
func (v timelineView) RepeatedByHand() bool {
	return slices.ContainsFunc(v.Timeline.Findings, func(f timeline.Finding) bool { return f.Rule == "key-repeated" })
}

// Filtered reports whether any request may have been left out.
func (v timelineView) Filtered() bool { return v.Filter != timeline.Filter{} }

// seq reads a parameter that names a journal entry. It is 0 if there is none.
func (f *frame) seq(name string) (int64, error) {
	if f.Asked(name) == "" {
		return 0, nil
	}
	seq, err := strconv.ParseInt(f.Asked(name), 10, 64)
	if err != nil || seq < 1 {
		return 0, refusal.BadRequest.Errorf("The parameter %s must be the number of a request, such as 12.", name)
	}
	return seq, nil
}
