package check

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/verdict"
)

// This file words the reasons for which a run fails.

// withCost returns a problem for each broken rule. It charges a surplus to the one that caused it, or adds one if no
// rule saw the cause.
func withCost(broken []verdict.Finding, trial *Trial, faulted []*journal.Entry, extra []surplus) []run.Problem {
	problems := run.RuleProblems(broken, Unsafe)
	if len(extra) == 0 {
		return problems
	}
	cost := costOf(extra)
	for i, f := range broken {
		proven := slices.DeleteFunc(seqs(extra[0].by), func(seq int64) bool { return !slices.Contains(f.Requests, seq) })
		if len(proven) > 0 && f.CanCauseDuplicate() {
			problems[i].Cost = cost
			problems[i].Culprit = proven[len(proven)-1]
			return problems
		}
	}
	if len(faulted) == 0 { // then the upstream made the first attempt go wrong
		faulted = extra[0].by[:1]
	}
	return slices.Insert(problems, 0, duplicate(trial, faulted, extra[0], cost))
}

func costOf(extra []surplus) string {
	var made []string
	for _, s := range extra {
		made = append(made, s.amount())
	}
	wanted := meant(extra[0].meant)
	if len(extra) > 1 && extra[0].meant > 1 {
		wanted = fmt.Sprintf("%d of each were meant", extra[0].meant)
	}
	return english.WordSeries(made, "and") + " where " + wanted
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

func duplicate(trial *Trial, faulted []*journal.Entry, d surplus, cost string) run.Problem {
	op := d.by[0].Operation
	culprit := repeatIn(d.by, faulted[0])
	proof := slices.DeleteFunc(slices.Clone(d.by), func(e *journal.Entry) bool { return e != culprit && !sameRequest(e, culprit) })
	if len(proof) == 1 {
		proof = d.by // it was not asked for in the same words
	}
	p := run.Problem{Outcome: Unsafe, Operation: d.operation, Cost: cost, Culprit: culprit.Seq}
	p.Requests = seqs(slices.Concat(proof, faulted))
	made := strings.TrimSpace(fmt.Sprintf("%s So %s made %s.", d.why, d.operation, cost))
	switch c := trial.scenario.harmless; {
	case c != nil:
		p.Title = c.title
		p.Fix = c.fix
		p.Message = fmt.Sprintf("%s The command then asked, as #%d, for work that had been done already. %s", c.why, culprit.Seq, made)
	case trial.InRerun(culprit.Seq):
		p.Title = "running the command again did the work a second time"
		p.Message = fmt.Sprintf("%s It then asked, as #%d, for work that was done already, in a request that the server could not recognise. %s", whyRerun(trial, faulted), culprit.Seq, made)
		p.Fix = "Before you send this call, note in your state that it is under way. When a later run finds that note, read to " +
			"see whether the call took effect, and send it again only if it did not."
		if op.TakesKey() {
			p.Fix = fmt.Sprintf("Save the request's %s in your state before you send it, and send the saved one when you resume. "+
				"Save the new id as soon as the response has it, and not only once the resource is ready. Keep both when a read "+
				"fails: only a 404 says that the resource is gone.", op.KeyName)
		}
	case trial.onRead:
		p.Title = "a read that failed made the command do work again"
		p.Message = fmt.Sprintf("Request #%d, a read, failed. The client then asked, as #%d, for work that had been done already. %s", faulted[0].Seq, culprit.Seq, made)
		p.Fix = "A read that fails says nothing of what exists. Retry the read alone, or exit with an error. Only a 404, or a whole " +
			"list without the resource, means that it is not there."
	case faulted[0].Operation.ID != d.operation && op.Proxied:
		p.Title = "a request that failed made the command do earlier work again"
		p.Message = fmt.Sprintf("After request #%d went wrong, the client asked, as #%d, for work that had been done already. %s",
			faulted[0].Seq, culprit.Seq, made)
		p.Fix = "Retry only the request that failed. If the whole job must run again, note each step as done once it has succeeded, " +
			"or give each step an idempotency key that is saved with the job."
	default:
		p.Title = "the work was done again as a new request"
		p.Message = fmt.Sprintf("After request #%d went wrong, the client asked for work that had been done already, in a "+
			"request that the server could not recognise as a retry. %s", faulted[0].Seq, made)
		p.Fix = "When the outcome of this call is unknown, read to see whether it took effect, and send it again only if it did not."
		if op.TakesKey() {
			p.Fix = fmt.Sprintf("Retry only the request that failed, and send it unchanged. Make its body (with any generated "+
				"name or time) and one random %s before the first attempt, outside the retry loop. The server then does the "+
				"work once and gives each retry the first response.", op.KeyName)
		}
		if faulted[0].Fault == string(fault.ErrorDuring) {
			p.Message += " A read cannot rule that out, since the first attempt may still be running."
		}
	}
	return p
}

// adviseDerivedKey completes the fix of a service's duplicates. A random key covers only the retries of one call.
func (t *Trial) adviseDerivedKey() {
	for i := range t.Problems {
		p := &t.Problems[i]
		keyedCulprit := func(e journal.Entry) bool { return e.Seq == p.Culprit && e.Operation.TakesKey() }
		if p.Outcome == Unsafe && p.Cost != "" && slices.ContainsFunc(t.Entries, keyedCulprit) {
			p.Fix += " If the service's own caller or queue can start the work again, a random key is new each time. " +
				"Derive the key from the caller's key or the job's id instead."
		}
	}
}

// repeatIn picks the request that made the duplicate: one that repeats an earlier one, or else the first after the fault.
func repeatIn(by []*journal.Entry, faulted *journal.Entry) *journal.Entry {
	after := by[max(0, slices.IndexFunc(by, func(e *journal.Entry) bool { return e.Seq > faulted.Seq })):]
	for _, e := range after {
		if slices.ContainsFunc(by, func(earlier *journal.Entry) bool { return earlier.Seq < e.Seq && sameRequest(earlier, e) }) {
			return e
		}
	}
	return after[0]
}

func sameRequest(a, b *journal.Entry) bool { return a.Path == b.Path && a.Fingerprint == b.Fingerprint }

func whyRerun(trial *Trial, faulted []*journal.Entry) string {
	if trial.Rerun.First.Killed {
		return fmt.Sprintf("The command was killed while it waited for the response to request #%d, and was run again.", faulted[0].Seq)
	}
	return fmt.Sprintf("The command exited %d after request #%d went wrong, and was run again, as its user would.", trial.Exit.ExitCode, faulted[0].Seq)
}

func lostWrite(trial *Trial, faulted []*journal.Entry, lost *loss) run.Problem {
	const believes = " Whoever runs the command believes in work that was not done."
	p := run.Problem{
		Outcome:    LostWrite,
		Rule:       lost.rule,
		AcceptedAs: []string{string(LostWrite)}, // the rule also finds duplicates
		Title:      "the command reported success for work that was not done",
		Requests:   seqs(slices.Concat(faulted, lost.proof)),
		Cost:       lost.cost + ", yet the command exited 0",
		Message:    fmt.Sprintf("Request #%d did not take effect, and no later one made up for it.", faulted[0].Seq) + believes,
		Fix:        "Treat a lost connection, a 429 and any 5xx as a failure: retry, and exit with an error if no attempt succeeds.",
	}
	if trial.Rerun != nil {
		p.Cost = lost.cost + ", yet the command exited 0 when it was run again"
	}
	if lost.kind == stateDiffers {
		p.Message = fmt.Sprintf("After request #%d went wrong, the observer shows another state than after the clean run.", faulted[0].Seq) + believes
	}
	if lost.operation != trial.Operation {
		p.Message = fmt.Sprintf("After request #%d went wrong, the command left out %s, which it does in the clean run.", faulted[0].Seq, lost.operation) + believes
	}
	switch c := trial.scenario.harmless; {
	case c != nil:
		p.Title = c.title
		p.Message = c.why + believes
		p.Fix = c.fix
	case lost.kind == leftInError:
		p.Title = "the command left a failed resource behind"
		p.Message = fmt.Sprintf("The operation of request #%d failed, which left its resource in error. The command exited 0 with "+
			"that resource still there, where it counts against quotas and nobody knows of it.", lost.proof[0].Seq)
		p.Fix = "Keep the id of a resource from the moment that it is accepted. If its operation fails, delete it before you make another."
	case trial.Rerun != nil:
		p.Title = "running the command again did not finish the work"
		p.Message = whyRerun(trial, faulted) + " The second run exited 0, but did not leave what the clean run leaves." + believes
		p.Fix = "Mark a step as done only once it has succeeded. When you resume, do not assume that a resource is complete because it " +
			"exists: check its status, and do the steps that follow it."
	case lost.kind == leftBehind:
		p.Title = "the command left a resource behind"
		p.Message = fmt.Sprintf("After request #%d went wrong, the command did not delete all that it deletes in the clean run.", faulted[0].Seq)
		p.Fix = "Retry a create with its key until you have its id, so that you can delete it. Exit with an error if cleaning up fails."
	case trial.onRead:
		p.Fix = "A read that fails is not an empty list, a missing resource or a finished operation. Retry it, or exit with an error."
	case workFailed(faulted[0]):
		p.Fix = "A 202 means accepted, not done. Poll the operation or job until it ends, and report it if it has failed."
	case faulted[0].SentStatus == http.StatusPreconditionFailed:
		p.Fix = "A 412 means that nothing was written. Read the resource again and repeat the change with its new ETag, or exit with an error."
	}
	return p
}

func brokeOnReplay(trial *Trial, faulted []*journal.Entry, replay *journal.Entry) run.Problem {
	p := run.Problem{
		Outcome: BrokeOnReplay, Title: "the command failed after a retry that had worked", Requests: seqs(faulted),
		Message: fmt.Sprintf("The server recognised request #%d as a retry, and gave it the stored response to the first "+
			"attempt: a %d. The work was done, once, but the command then exited %d.", replay.Seq, replay.SentStatus, trial.Exit.ExitCode),
		Fix: "Use the response to a retry as you would the first attempt's. Take what you need from its body, or read the resource: " +
			"a stored response may lack headers that the first one had.",
	}
	var missing []string
	for _, h := range faulted[0].Response.Headers {
		if (h.Name == "Location" || h.Name == "Etag") && replay.Response.Get(h.Name) == "" {
			missing = append(missing, h.Name)
		}
	}
	if len(missing) > 0 {
		p.Message += fmt.Sprintf(" One possible cause: the stored one has no %s header.", english.WordSeries(missing, "or"))
	}
	return p
}

func gaveUp(trial *Trial, faulted []*journal.Entry) run.Problem {
	p := run.Problem{
		Outcome: GaveUp, Title: "the command gave up", Requests: seqs(faulted),
		Message: fmt.Sprintf("The command exited %d after request #%d went wrong. That is safe, and fails only with --strict.",
			trial.Exit.ExitCode, faulted[0].Seq),
		Fix: "After a lost response, a 5xx, a 429 or a 412, read to see whether the write took effect, and send it again if it did not.",
	}
	switch op := faulted[0].Operation; {
	case trial.onRead:
		p.Fix = "A read is always safe to send again. Retry it, waiting longer each time."
	case trial.scenario.kills():
		p.Fix = "Let a run pick up after one that was killed: take over its lock, and accept what it has made already."
	case faulted[0].KeyHeld:
		p.Fix = fmt.Sprintf("After a %d from this call the work may be done, and the key does not protect a later retry. Check for "+
			"the result first, and ask again only if it is not there.", faulted[0].SentStatus)
	case op.TakesKey():
		p.Fix = fmt.Sprintf("Retry with the same %s, waiting longer each time, after a lost or cut response, a 5xx, a 429, "+
			"or a response that says that the first attempt is still running.", op.KeyName)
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
