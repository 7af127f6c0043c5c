package timeline

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/google/uuid"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/verdict"
)

// A Mark is a word with a sign and a tone, which is one of the theme's.
type Mark struct{ Sign, Word, Tone string }

func outcomeMark(o journal.Outcome) Mark {
	switch o {
	case journal.Executed:
		return Mark{"●", "executed", "good"}
	case journal.Replayed:
		return Mark{"↻", "replayed", "cool"}
	case journal.InFlight:
		return Mark{"◐", "in flight", "warn"}
	case journal.Mismatch:
		return Mark{"≠", "mismatched", "bad"}
	case journal.Expired:
		return Mark{"⊘", "expired", "warn"}
	case journal.Rejected:
		return Mark{"○", "rejected", "plain"}
	case journal.Unknown:
		return Mark{"?", "unknown", "warn"}
	case journal.Read:
		return Mark{"◦", "read", "plain"}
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
	var nouns []string
	counts := map[string]int{}
	for _, e := range g {
		for _, effect := range e.Effects {
			counts[effect.Noun]++
			if counts[effect.Noun] == 1 {
				nouns = append(nouns, effect.Noun)
			}
		}
	}
	for i, noun := range nouns {
		nouns[i] = english.Plural(counts[noun], noun, "")
	}
	return strings.Join(nouns, ", ")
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

// Shorten takes from a path what every path of a sandbox's cloud starts with, and most of each UUID.
func Shorten(path string) string {
	if before, rest, ok := strings.Cut(path, "/api/v1/scopes/"); ok {
		if _, rest, ok = strings.Cut(rest, "/"); ok {
			path = before + "…/" + rest
		}
	}
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		switch id, err := uuid.Parse(segment); {
		case err != nil:
		case id.Version() == 7: // it starts with the time, which those of one test share
			segments[i] = "…" + segment[len(segment)-8:]
		default:
			segments[i] = segment[:8] + "…"
		}
	}
	return strings.Join(segments, "/")
}

// Duration words a length of time to the precision that a reader wants at its size.
func Duration(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < 10*time.Millisecond:
		return fmt.Sprintf("%g ms", float64(d.Microseconds()/100)/10)
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%g s", float64(d.Milliseconds()/100)/10)
	case d < time.Hour:
		return twoUnits(d, time.Minute, "min", time.Second, "s")
	case d < 2*day:
		return twoUnits(d, time.Hour, "h", time.Minute, "min")
	}
	return twoUnits(d, day, "d", time.Hour, "h")
}

func twoUnits(d, large time.Duration, largeName string, small time.Duration, smallName string) string {
	text := fmt.Sprintf("%d %s", d/large, largeName)
	rest := d % large / small
	if rest > 0 {
		text += fmt.Sprintf(" %d %s", rest, smallName)
	}
	return text
}
