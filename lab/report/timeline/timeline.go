// Package timeline draws a journal for people: the attempts at each request together, with what the server
// did beside what the client saw. The console and the report of `onceplane check` both show it. Its HTML
// needs no script, and nothing in it is unmasked.
//
// It may import the journal and verdict, and knows nothing of routes.
package timeline

import (
	"cmp"
	_ "embed" // for the template and its styles
	"fmt"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/verdict"
)

var (
	//go:embed timeline.html
	templates string
	//go:embed timeline.css
	style string
)

// Templates returns the text that defines two templates, "timeline" and "findings". Each takes a [View].
func Templates() string { return templates }

// Style returns the rules that the templates need beside the theme's.
func Style() string { return style }

// Options say how a journal is to be drawn.
type Options struct {
	Filter Filter
	// NewestFirst orders requests by their latest attempt. Otherwise they are in the order of their first.
	NewestFirst bool
	// Limit is the most requests to show, if it is not 0. Before is the [View.Older] of the page before.
	Limit  int
	Before int64
	// Anchor starts the id of each element, so that a page can hold several timelines.
	Anchor string
	// OpenFindings shows every finding, in full. Otherwise that is only so for those of Filter.Request.
	OpenFindings bool
	// AllFindings lists every finding. Otherwise those past the twentieth are only counted.
	AllFindings bool
	// Open has the ids of the attempts and findings that the reader has open. They are drawn whatever would
	// fold them, filter them out or put them on another page.
	Open []string
	// Sent says, by seq, how a method came to send each request that is its own.
	Sent map[int64]string
	// Address is the address of a page whose Filter.Request is seq. Without it, links stay within the page.
	Address func(seq int64) string
}

// A View is a journal and its findings, ready for the templates.
type View struct {
	Requests []Request
	// Matched counts the requests that pass the filter, on all pages.
	Matched int
	// Older is where the next page starts, or 0 on the last.
	Older int64
	// Findings are those of the verdict's that are listed, and MoreFindings counts the rest.
	Findings     []Finding
	MoreFindings int
}

// A Finding is the verdict's, with a link to each request that proves it.
type Finding struct {
	verdict.Finding
	ID    string
	Open  bool
	Mark  Mark
	Links []Link
	// MoreLinks counts the requests that have no link.
	MoreLinks int
}

// A Link leads to one attempt.
type Link struct {
	Seq  int64
	Href string
}

// A Request is the attempts that a client made at one piece of work, or a run of like reads.
type Request struct {
	ID                      string
	Operation, Method, Path string
	Read                    bool
	// Summary says how many attempts there were and what they cost, if there were several.
	Summary string
	// Key is set if every attempt had the same one. Otherwise each attempt shows its own.
	Key      string
	Rules    []Mark
	Attempts []Attempt
}

const (
	maxFindings = 20
	maxLinks    = 8
)

// Build draws entries, given oldest first and not masked.
func Build(entries []journal.Entry, findings []verdict.Finding, o Options) View {
	var view View
	b := builder{
		Options:  o,
		rules:    map[int64][]Mark{},
		linked:   map[int64]bool{},
		unproven: map[int64]bool{},
		open:     map[string]bool{},
	}
	for _, id := range o.Open {
		b.open[id] = true
	}
	for i, f := range findings {
		for _, seq := range f.Requests {
			b.rules[seq] = append(b.rules[seq], ruleMark(&f))
			b.unproven[seq] = b.unproven[seq] || f.Unproven()
		}
		if i < maxFindings || o.AllFindings || b.opens(&f) || b.open[b.findingID(&f)] {
			view.Findings = append(view.Findings, b.finding(f))
		}
	}
	view.MoreFindings = len(findings) - len(view.Findings)

	groups := foldReads(verdict.Group(entries))
	if o.NewestFirst {
		slices.SortFunc(groups, func(a, b group) int { return cmp.Compare(b.last().Seq, a.last().Seq) })
	}
	var page []group
	for _, g := range groups {
		onPage := false
		if o.Filter.picks(g) {
			view.Matched++
			switch {
			case o.Before > 0 && g.last().Seq >= o.Before:
			case o.Limit > 0 && len(page) == o.Limit:
				view.Older = page[o.Limit-1].last().Seq
			default:
				page = append(page, g)
				onPage = true
			}
		}
		if onPage || slices.ContainsFunc(g, b.isOpen) {
			view.Requests = append(view.Requests, b.request(g))
		}
	}
	return view
}

// A group is the entries of one [Request], oldest first. It is never empty.
type group []*journal.Entry

func (g group) last() *journal.Entry { return g[len(g)-1] }

// foldReads makes one group of each run of like reads, which is what polling leaves.
func foldReads(groups [][]*journal.Entry) []group {
	folded := make([]group, 0, len(groups))
	for _, g := range groups {
		n := len(folded) - 1
		if n >= 0 && isPlainRead(g[0]) && isPlainRead(folded[n][0]) &&
			g[0].Operation == folded[n][0].Operation && g[0].Path == folded[n][0].Path {
			folded[n] = append(folded[n], g...)
			continue
		}
		folded = append(folded, g)
	}
	return folded
}

func isPlainRead(e *journal.Entry) bool {
	return e.Outcome == journal.Read && e.Fault == "" && e.Delivery == journal.Delivered && e.Status < 400
}

type builder struct {
	Options
	rules  map[int64][]Mark // by seq, the findings that name it
	linked map[int64]bool   // the seqs that a finding links to, which are never folded away
	// unproven has the seqs of which a finding says that they may have run twice.
	unproven map[int64]bool
	open     map[string]bool
}

func (b *builder) id(seq int64) string { return fmt.Sprintf("%sr%d", b.Anchor, seq) }

func (b *builder) isOpen(e *journal.Entry) bool {
	return len(b.open) > 0 && b.open[b.id(e.Seq)+"-attempt"]
}

func (b *builder) link(seq int64) Link {
	if b.Address == nil {
		return Link{seq, "#" + b.id(seq)}
	}
	return Link{seq, b.Address(seq) + "#" + b.id(seq)}
}

func (b *builder) findingID(f *verdict.Finding) string {
	if len(f.Requests) == 0 {
		return ""
	}
	return b.id(f.Requests[0]) + "-" + f.Rule
}

func (b *builder) opens(f *verdict.Finding) bool {
	return b.OpenFindings || slices.Contains(f.Requests, b.Filter.Request)
}

func (b *builder) finding(f verdict.Finding) Finding {
	shown := Finding{
		Finding:   f,
		ID:        b.findingID(&f),
		Open:      b.opens(&f),
		Mark:      ruleMark(&f),
		MoreLinks: max(0, len(f.Requests)-maxLinks),
	}
	for _, seq := range f.Requests[:len(f.Requests)-shown.MoreLinks] {
		shown.Links = append(shown.Links, b.link(seq))
		b.linked[seq] = true
	}
	return shown
}

func (b *builder) request(g group) Request {
	first := g[0]
	r := Request{
		ID: b.id(first.Seq) + "-request", Operation: nameOf(first.Operation), Method: first.Method,
		Path: first.Path, Read: isPlainRead(first),
		Summary: summary(g, slices.ContainsFunc(g, func(e *journal.Entry) bool { return b.unproven[e.Seq] })),
	}
	oneKey := xslices.All(g, func(e *journal.Entry) bool { return e.Key == first.Key })
	if oneKey {
		r.Key = first.Key
	}
	focus := slices.IndexFunc(g, func(e *journal.Entry) bool { return e.Seq == b.Filter.Request })
	folded := 0
	singled := b.Filter.singlesOut(g)
	for i, e := range g {
		r.Rules = xslices.AddNew(r.Rules, b.rules[e.Seq]...)
		picked := singled && b.Filter.fits(e)
		if !picked && !b.shows(g, i, focus) {
			folded++
			continue
		}
		a := newAttempt(g, i)
		a.ID = b.id(e.Seq)
		a.Open = i == focus
		a.ShowKey = !oneKey
		a.Folded = folded
		a.Sent = b.Sent[e.Seq]
		if b.unproven[e.Seq] && e.Committed && slices.ContainsFunc(g[:i], (*journal.Entry).MayHaveRun) {
			a.Server.Mark = outcomeMark(journal.Unknown)
			a.Server.Note = "it may have run again"
		}
		if folded > 0 && b.Address != nil {
			a.FoldedHref = b.link(g[i-1].Seq).Href
		}
		r.Attempts = append(r.Attempts, a)
		folded = 0
	}
	return r
}

func nameOf(op *journal.Operation) string {
	if op.ID == "" && op.Qualified {
		return op.API + ": no such operation"
	}
	return cmp.Or(op.ID, "no such operation")
}

// shows keeps a long group short: it has its ends, what a finding names, what is open, and what is near the focus.
func (b *builder) shows(g group, i, focus int) bool {
	const ends, near = 4, 20
	switch {
	case i == len(g)-1, b.linked[g[i].Seq], b.isOpen(g[i]), focus >= 0 && max(i-focus, focus-i) <= near:
		return true
	case isPlainRead(g[0]):
		return false
	}
	return i < ends || i >= len(g)-ends
}

// IsNamedByPath reports whether the operation's name has the whole method and path, as it may with no spec.
func (r Request) IsNamedByPath() bool { return strings.HasSuffix(r.Operation, r.Method+" "+r.Path) }

// ShortPath is the request's, for where there is little room.
func (r Request) ShortPath() string { return Shorten(r.Path) }
