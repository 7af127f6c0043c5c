package check

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/internal/lab/journal"
	"github.com/onceplane/onceplane/internal/lab/verdict"
)

// This file words the reasons for which a run fails.

// RuleTitle says in a few words what a rule of the verdict holds against a client.
func RuleTitle(rule string) string {
	return cmp.Or(map[string]string{
		"key-changed-on-retry":      "a retry came with a new key",
		"retry-without-key":         "a retry came with no key",
		"unsafe-retry":              "a call that runs every time was retried blindly",
		"key-reused":                "one key was used for two different requests",
		"key-repeated-after-result": "an old key was used for a new request",
		"key-missing":               "a write came with no key",
		"key-invalid":               "a key was not in the form that the server takes",
		"key-expired":               "a key was used after it had expired",
		"retry-after-ignored":       "a retry came sooner than the server had asked",
		"stale-precondition":        "a refused update was repeated without a fresh read",
		"signature-replayed":        "a retry was not signed afresh",
		"first-sent-changed":        "a retry changed its First-Sent date",
		"possible-duplicate":        "a create was left in doubt, and another was made",
		"retried-final-error":       "an error that no retry cures was retried",
		"no-backoff":                "retries came with no pause between them",
		"gave-up":                   "a write that was safe to retry was not retried",
	}[rule], rule)
}

func ruleProblems(findings []verdict.Finding) []Problem {
	var problems []Problem
	for _, f := range findings {
		if f.Fails() {
			problems = append(problems, Problem{
				Rule: f.Rule, Title: RuleTitle(f.Rule), Message: f.Message, Fix: f.Fix,
				Requests: f.Requests, Culprit: f.Requests[len(f.Requests)-1],
			})
		}
	}
	return problems
}

// withCost charges a surplus to the problem that caused it, or adds one if no rule saw the cause.
func withCost(problems []Problem, run *Run, surplus []difference) []Problem {
	if len(surplus) == 0 {
		return problems
	}
	var made []string
	for _, d := range surplus {
		made = append(made, english.Plural(d.made, d.noun, ""))
	}
	d := surplus[0]
	cost := english.WordSeries(made, "and") + " where " + meant(d.meant)
	// Throttling may come between a careless retry and its damage, but is not the cause.
	for i, p := range problems {
		var proven []*journal.Entry
		for _, e := range d.by {
			if slices.Contains(p.Requests, e.Seq) {
				proven = append(proven, e)
			}
		}
		if len(proven) > 0 && p.Rule != "retry-after-ignored" {
			problems[i].Cost, problems[i].Culprit = cost, proven[len(proven)-1].Seq
			return problems
		}
	}
	return slices.Insert(problems, 0, duplicate(run, d, cost))
}

func meant(n int) string {
	switch n {
	case 0:
		return "none was meant"
	case 1:
		return "one was meant"
	}
	return strconv.Itoa(n) + " were meant"
}

func duplicate(run *Run, d difference, cost string) Problem {
	struck := struckRequest(run.Entries)
	p := Problem{
		Title: "the work was done again as a new request", Cost: cost, Requests: seqs(slices.Concat(d.by, struck)),
		Message: fmt.Sprintf("After request #%d went wrong, the client asked for work that had been done already, in a "+
			"request that the server could not recognise as a retry. So %s made %s.", struck[0].Seq, d.operation, cost),
		Fix: "When the outcome of this call is unknown, read to see whether it took effect, and send it again only if it did not.",
	}
	if i := slices.IndexFunc(d.by, func(e *journal.Entry) bool { return e.Seq > struck[0].Seq }); i >= 0 {
		p.Culprit = d.by[i].Seq
	}
	if op := d.by[0].Operation; op.TakesKey() {
		p.Fix = fmt.Sprintf("Retry only the request that failed, and send it unchanged. Make its body (with any generated "+
			"name or time) and one random %s before the first attempt, outside the retry loop. The server then does the "+
			"work once and gives each retry the first answer.", op.KeyName)
	}
	return p
}

func lostWrite(run *Run, struck []*journal.Entry, lost *difference) Problem {
	p := Problem{
		Title: "the command reported success for work that was not done", Requests: seqs(struck),
		Cost: fmt.Sprintf("%s never took effect, yet the command exited 0", lost.operation),
		Message: fmt.Sprintf("Request #%d did not take effect, and no later one made up for it. Whoever runs the command "+
			"believes in work that was not done.", struck[0].Seq),
		Fix: "Treat a lost connection, a 429 and any 5xx as a failure: retry, and exit with an error if no attempt succeeds.",
	}
	if lost.made > 0 {
		p.Cost = fmt.Sprintf("%s took effect %d of %d times, yet the command exited 0", lost.operation, lost.made, lost.meant)
	}
	switch {
	case lost.operation != run.Operation:
		p.Message = fmt.Sprintf("After request #%d went wrong, the command left out %s, which it does in the clean run. "+
			"Whoever runs it believes in work that was not done.", struck[0].Seq, lost.operation)
	case workFailed(struck[0]):
		p.Fix = "A 202 means accepted, not done. Poll the operation or job until it ends, and report it if it has failed."
	case struck[0].SentStatus == http.StatusPreconditionFailed:
		p.Fix = "A 412 means that nothing was written. Read the resource again and repeat the change with its new ETag, or exit with an error."
	}
	return p
}

func brokeOnReplay(run *Run, struck []*journal.Entry, replay *journal.Entry) Problem {
	p := Problem{
		Title: "the command failed after a retry that had worked", Requests: seqs(struck),
		Message: fmt.Sprintf("The server recognised request #%d as a retry, and gave it the stored answer to the first "+
			"attempt: a %d. The work was done, once, but the command then exited %d.", replay.Seq, replay.SentStatus, run.Exit.ExitCode),
		Fix: "Take what you need from the answer's body, or read the resource: a stored answer may lack headers that the first one had.",
	}
	var missing []string
	for _, h := range struck[0].Response.Headers {
		if (h.Name == "Location" || h.Name == "Etag") && replay.Response.Get(h.Name) == "" {
			missing = append(missing, h.Name)
		}
	}
	if len(missing) > 0 {
		p.Message += fmt.Sprintf(" Unlike the first answer, the stored one has no %s header.", english.WordSeries(missing, "or"))
	}
	return p
}

func gaveUp(run *Run, struck []*journal.Entry) Problem {
	p := Problem{
		Title: "the command gave up", Requests: seqs(struck),
		Message: fmt.Sprintf("The command exited %d after request #%d went wrong. That is safe, and fails only under --strict.",
			run.Exit.ExitCode, struck[0].Seq),
		Fix: "After a lost answer, a 5xx, a 429 or a 412, read to see whether the write took effect, and send it again if it did not.",
	}
	switch op := struck[0].Operation; {
	case workFailed(struck[0]):
		p.Fix = "When the operation or job fails, remove what it left and ask again as a new request, with a new key."
	case struck[0].KeyHeld:
		p.Fix = fmt.Sprintf("After a %d from %s the work may be done, and the key does not protect a later retry. Look for "+
			"the result first, and ask again only if it is not there.", struck[0].SentStatus, op.ID)
	case op.TakesKey():
		p.Fix = fmt.Sprintf("Retry with the same %s, waiting longer each time, after a lost or cut answer, a 5xx, a 429, "+
			"or an answer that says that the first attempt is still running.", op.KeyName)
	}
	return p
}

func seqs(entries []*journal.Entry) []int64 {
	var all []int64
	for _, e := range entries {
		all = append(all, e.Seq)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Round shortens a duration to what is worth reading.
func Round(d time.Duration) time.Duration {
	switch {
	case d < time.Second:
		return d.Round(time.Millisecond)
	case d < 10*time.Second:
		return d.Round(100 * time.Millisecond)
	}
	return d.Round(time.Second)
}
