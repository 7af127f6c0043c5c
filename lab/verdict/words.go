package verdict

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/internal/prose"
	"github.com/onceplane/onceplane/lab/journal"
)

// String is how a message refers to the attempt.
func (a *attempt) String() string { return fmt.Sprintf("#%d", a.Seq) }

// howItEnded says how a failed attempt ended for the client, to follow "Request #1".
func howItEnded(a *attempt) string {
	switch {
	case a.Delivery == journal.Dropped:
		return "lost its connection before any response"
	case a.Delivery == journal.Truncated:
		return "got only part of its response"
	case a.Delivery == journal.HungUp:
		return "had no response yet when the client hung up"
	case a.Failed && a.SentStatus == a.Status:
		return "got an error"
	case a.Outcome == journal.InFlight:
		return "was told that an earlier attempt was still running"
	}
	return "got " + prose.Status(a.SentStatus)
}

// whetherItRan tells what the client did not know: whether any attempt took effect. The journal may have been cleared
// since the first.
func whetherItRan(r *request) string {
	some := func(holds func(*attempt) bool) bool { return slices.ContainsFunc(r.attempts, holds) }
	switch {
	case some(func(a *attempt) bool {
		return a.Committed || a.Outcome == journal.Replayed && a.Status < http.StatusBadRequest
	}):
		return "did in fact take effect"
	case some(func(a *attempt) bool { return a.Working }):
		return "is still running, and may yet take effect"
	case some(func(a *attempt) bool { return a.MayHaveRun() }):
		return "may have taken effect"
	case r.attempts[0].Outcome == journal.InFlight:
		return "may have taken effect through an earlier attempt that is not in the journal"
	}
	return "never took effect"
}

// whatTheServerDid says what the server made of a request whose key was not its own.
func whatTheServerDid(a *attempt) string {
	switch {
	case a.Outcome == journal.Replayed:
		return fmt.Sprintf("The server gave %v the earlier response and did nothing, "+
			"so the client believes in work that was not done.", a)
	case a.Committed && a.Operation.Proxied:
		return fmt.Sprintf("The upstream accepted %v.", a)
	case a.Outcome == journal.Unknown:
		return fmt.Sprintf("It is not known whether the upstream ran %v.", a)
	case a.Committed:
		return fmt.Sprintf("The server ran %v as new, so the key protected nothing.", a)
	}
	return fmt.Sprintf("The server did not run %v.", a)
}

// whereToLook names the read that shows whether a write took effect.
func whereToLook(a *attempt) string {
	return cmp.Or(strings.Join(a.Operation.ConfirmingReads, " or "), a.Collection, "the list of results")
}

// cost prints as the sentence that says what a request's retries did.
type cost struct{ *request }

func (c cost) String() string {
	var ran []string
	var effects []journal.Effect
	for _, a := range c.attempts {
		if a.Committed {
			ran = append(ran, a.String())
			effects = append(effects, a.Effects...)
		}
	}
	switch {
	case len(ran) > 1:
		return fmt.Sprintf("Cost: %s where one was meant (%s each took effect).",
			tally(effects, len(ran)), prose.Series(ran))
	case c.attempts[0].Method == http.MethodDelete:
		return "Nothing is deleted twice, but such a retry may get 404 for what the first attempt deleted."
	case c.attempts[0].Committed:
		return fmt.Sprintf("The work was not done twice this time, but %v had succeeded and the client never got "+
			"that result.", c.attempts[0])
	}
	return "Nothing was done twice this time, but only by luck: the same failure just after the work would have " +
		"done it twice."
}

// tally counts what was done more than once: "2 volumes", "2 valuations and 2 charges".
func tally(effects []journal.Effect, runs int) string {
	var nouns, counted []string
	count := map[string]int{}
	for _, effect := range effects {
		noun := cmp.Or(effect.Noun, string(effect.Kind))
		count[noun]++
		if count[noun] == 2 {
			nouns = append(nouns, noun)
		}
	}
	for _, noun := range nouns {
		counted = append(counted, english.Plural(count[noun], noun, ""))
	}
	return cmp.Or(prose.Series(counted), english.Plural(runs, "write", ""))
}

// quote shows a client's own text: escaped, and short.
func quote(text string) string {
	const longest = 64
	switch {
	case text == "":
		return "none"
	case len(text) > longest:
		return fmt.Sprintf("%.*q…", longest, text)
	}
	return fmt.Sprintf("%q", text)
}

// span shows a duration no more exactly than matters: "3ms", "1.5s", "24h".
func span(d time.Duration) string {
	switch {
	case d < time.Millisecond:
		return "less than 1ms"
	case d < time.Minute:
		return d.Round(time.Millisecond).String()
	}
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.Round(time.Second).String())
}
