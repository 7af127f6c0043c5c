package probe

import (
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/run"
)

// copies is how many requests a race has.
const copies = 8

// An experiment is one promise that a server makes, and a way to test it.
type experiment struct {
	name, story string
	// on says which writes make the promise.
	on func(*write) bool
	// needs say what it lacks on a write, or return "". It is then listed as not tested.
	needs []func(*Probe, *write) string
	// unless says why it is inconclusive on a write, if the clean run shows that already.
	unless func(*Probe, *write) *finding
	// after names the experiment that has to hold first. Where that is broken, this one would only find the same flaw.
	after string

	// run returns nil if the promise held. runOnEvent, if it is set, takes its place for a webhook.
	run, runOnEvent func(*trial) *finding
	// partner, if it is set, picks a later write. Then prepare acts on the first write, and run on that one.
	partner func(*write) *write
	prepare func(*trial)

	// counts says that it asks how often the write ran, and essential that a probe does not pass without its answer.
	counts, essential bool
	// onEach makes it for several writes of a kind, and onEachCall for each outgoing write that the request causes.
	onEach, onEachCall bool
	// spendsWrite reports whether a round of its race uses the write up, so that the next needs a run of its own.
	spendsWrite func(*write) bool
}

func always(*write) bool { return true }

// experiments returns them all, in the order in which they run.
func experiments() []*experiment {
	type needs = []func(*Probe, *write) string
	return []*experiment{
		{
			name: "replay", story: "the request is sent again once it has been answered",
			on: (*write).repeatable, unless: eventIsUnseen, counts: true, essential: true,
			run: replay, runOnEvent: replayEvent,
		},
		{
			name: "race", story: "eight copies of the request arrive at once",
			on: (*write).repeatable, unless: eventIsUnseen, after: "replay", counts: true, essential: true,
			run: race, runOnEvent: raceEvent, spendsWrite: (*write).isEvent,
		},
		{
			name: "mismatch", story: "the key comes again, with one value changed",
			on: (*write).keyed, after: "replay", counts: true,
			run: mismatch,
		},
		{
			name: "disconnect", story: "the client hangs up right after sending, and then retries",
			on: (*write).repeatable, unless: eventIsUnseen, after: "replay", counts: true,
			run: disconnect, runOnEvent: disconnectEvent,
		},
		{
			name: "other-operation", story: "the next write comes with this one's key",
			on: (*write).keyed, needs: needs{anotherWrite}, unless: nothingFollows, after: "replay",
			partner: func(w *write) *write { return w.next }, prepare: sendFirst, run: otherOperation,
		},
		{
			name: "other-user", story: "another user sends the same request, with the same key",
			on: (*write).keyed, unless: noOtherUser, after: "replay",
			run: otherUser,
		},
		{
			name: "reorder", story: "an event is delivered after the next one",
			on: (*write).isEvent, needs: needs{anotherEvent, anObserver}, counts: true, onEach: true,
			partner: func(w *write) *write { return w.nextEvent }, prepare: holdBack, run: reorder,
		},
		{
			name: "restart", story: "the service is started again, and the request is replayed",
			on: (*write).repeatable, needs: needs{aService}, unless: eventIsUnseen, after: "replay", counts: true,
			run: restart,
		},
		{
			name: "dependency-down", story: "an outgoing write gets 503, and the request is retried",
			on: (*write).repeatable, needs: needs{aService}, after: "replay", counts: true, onEachCall: true,
			run: dependencyDown,
		},
		{
			name: "dependency-lost", story: "the response to an outgoing write is lost, and the request is retried",
			on: (*write).repeatable, needs: needs{aService}, after: "replay", counts: true, onEachCall: true,
			run: dependencyLost,
		},
		{
			name: "crash", story: "the service is killed just after an outgoing write, and the request is retried",
			on: (*write).repeatable, needs: needs{aService}, after: "replay", counts: true, onEachCall: true,
			run: crash,
		},
		{
			name: "stale-tag", story: "a change comes with an ETag that is out of date",
			on: (*write).tagged, needs: needs{aLastingResource}, essential: true,
			run: staleTag,
		},
		{
			name: "tag-race", story: "eight changes with the same ETag arrive at once",
			on: (*write).tagged, needs: needs{aLastingResource}, after: "stale-tag", essential: true,
			run: tagRace,
		},
		{
			name: "create-race", story: "eight creates with If-None-Match: * arrive at once",
			on:  (*write).createsOnly,
			run: createRace, spendsWrite: always,
		},
	}
}

// Experiments returns their names and stories.
func Experiments() []run.Scenario { return xslices.Map(experiments(), (*experiment).scenario) }

func (e *experiment) scenario() run.Scenario { return run.Scenario{Name: e.name, Story: e.story} }

// lacks says what the experiment needs on a write and does not have, or returns "".
func (e *experiment) lacks(p *Probe, w *write) string {
	for _, need := range e.needs {
		missing := need(p, w)
		if missing != "" {
			return missing
		}
	}
	return ""
}
