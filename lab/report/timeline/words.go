package timeline

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/verdict"
)

// A Mark is a badge: a word with a sign and a tone, which is one of the theme's.
type Mark struct{ Sign, Word, Tone string }

var outcomeMarks = []struct {
	outcome journal.Outcome
	mark    Mark
}{
	{journal.Executed, Mark{"●", "executed", "good"}},
	{journal.Replayed, Mark{"↻", "replayed", "cool"}},
	{journal.InFlight, Mark{"◐", "in flight", "warn"}},
	{journal.Mismatch, Mark{"≠", "mismatched", "bad"}},
	{journal.Expired, Mark{"⊘", "expired", "warn"}},
	{journal.Rejected, Mark{"○", "rejected", "plain"}},
	{journal.Unknown, Mark{"?", "unknown", "warn"}},
	{journal.Read, Mark{"◦", "read", "plain"}},
}

func outcomeMark(o journal.Outcome) Mark {
	for _, row := range outcomeMarks {
		if row.outcome == o {
			return row.mark
		}
	}
	return Mark{"◌", "working", "warn"}
}

// ResultMark is the mark of a verdict.
func ResultMark(r verdict.Result) Mark {
	switch r {
	case verdict.Pass:
		return Mark{"✓", string(r), "good"}
	case verdict.Fail:
		return Mark{"✕", string(r), "bad"}
	}
	return Mark{"?", string(r), "plain"}
}

func ruleMark(f *verdict.Finding) Mark {
	switch {
	case f.Ignored:
		return Mark{"–", f.Rule + " (ignored)", "plain"}
	case f.Unproven():
		return Mark{"?", f.Rule, "warn"}
	case f.Severity == verdict.Error:
		return Mark{"✕", f.Rule, "bad"}
	}
	return Mark{"!", f.Rule, "warn"}
}

// isLost reports whether the client was left without the server's own response: it got none, part of one, or
// a fault's in its place.
func isLost(e *journal.Entry) bool {
	if e.Delivery != journal.Delivered {
		return e.Delivery != ""
	}
	return e.Working || e.Status != 0 && e.Status != e.SentStatus || e.Committed && e.SentStatus >= 500
}

// isHeld reports whether a fault is keeping the work or the response back.
func isHeld(e *journal.Entry) bool { return e.Fault != "" && (e.Working || e.Delivery == "") }

func serverSide(e *journal.Entry) Side {
	side := Side{Mark: outcomeMark(e.Outcome), Status: e.Status, ID: madeID(e)}
	switch {
	case e.Outcome == "" && isHeld(e):
		side.Mark.Word = held
	case len(e.Effects) > 0:
		side.Note = cost(group{e})
	case e.Outcome == journal.Unknown:
		side.Note = "it may have run"
	case e.Outcome == journal.Replayed:
		side.Note = "nothing new"
	case e.Outcome == journal.InFlight:
		side.Note = "the key is busy"
	case e.Outcome == journal.Rejected && e.Status == 0:
		side.Note = "no effect"
	}
	return side
}

// madeID is empty for our own APIs, whose duplicates are counted and need no id to be seen.
func madeID(e *journal.Entry) string {
	for _, effect := range e.Effects {
		if e.Operation.UserAPI && effect.Kind == journal.Resource {
			return effect.ID
		}
	}
	return e.ReturnedID
}

func clientSide(e *journal.Entry) Side {
	if e.Delivery == "" {
		return Side{Mark: Mark{"◌", "waiting", "warn"}}
	}
	if !isLost(e) {
		side := Side{Status: e.SentStatus, Note: http.StatusText(e.SentStatus)}
		if e.RetryAfter > 0 {
			side.Note = "retry after " + Duration(e.RetryAfter)
		}
		return side
	}
	side := Side{Mark: Mark{"✕", Lost, "bad"}}
	switch e.Delivery {
	case journal.Dropped:
		side.Note = "connection closed"
	case journal.Truncated:
		side.Note = "body cut short"
	case journal.HungUp:
		side.Note = "it hung up"
	default:
		side.Note = fmt.Sprintf("got %d instead", e.SentStatus)
	}
	return side
}

// cost counts what the entries did that would hurt if done twice: "2 volumes, 1 charge".
func cost(g group) string {
	var effects []journal.Effect
	for _, e := range g {
		effects = append(effects, e.Effects...)
	}
	nouns, groups := xslices.Group(effects, func(effect journal.Effect) string { return effect.Noun })
	counted := xslices.Map(nouns, func(noun string) string { return english.Plural(len(groups[noun]), noun, "") })
	return strings.Join(counted, ", ")
}

// summary counts the attempts and what they made. Unproven says that it is not known how often they ran.
func summary(g group, unproven bool) string {
	if len(g) == 1 || isPlainRead(g[0]) {
		return ""
	}
	if unproven {
		return fmt.Sprintf("%d attempts, result unknown", len(g))
	}
	made := cost(g)
	if made != "" {
		return fmt.Sprintf("%d attempts, %s", len(g), made)
	}
	return fmt.Sprintf("%d attempts", len(g))
}
