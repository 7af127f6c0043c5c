package probe

import (
	"slices"

	"github.com/onceplane/onceplane/lab/run"
)

const (
	// copies is how many requests a race has.
	copies = 8
	// rounds is how often a race is run, if it finds nothing.
	rounds = 3
)

// An experiment is one promise that a server makes, and a way to test it.
type experiment struct {
	name, story string
	on          func(*write) bool
	// unless says why the experiment cannot be made on a write, if the clean run shows that already.
	unless func(*Probe, *write) *finding
	// after names the experiment that has to hold first. Where that is broken, this one would only find the same flaw.
	after string
	// onNext makes it act on the write that follows.
	onNext bool
	// run returns nil if the promise held.
	run func(*trial) *finding
}

// experiments returns them all, in the order in which they run.
func experiments() []experiment {
	keyed, tagged := (*write).keyed, (*write).tagged
	return []experiment{
		{name: "replay", on: keyed, run: replay,
			story: "the request is sent again once it has been answered"},
		{name: "race", on: keyed, run: race, after: "replay",
			story: "eight copies of the request arrive at once"},
		{name: "mismatch", on: keyed, run: mismatch, after: "replay",
			story: "the key comes again, with one value changed"},
		{name: "disconnect", on: keyed, run: disconnect, after: "replay",
			story: "the client hangs up right after sending, and then retries"},
		{name: "other-operation", on: keyed, run: otherOperation, after: "replay", unless: nothingFollows, onNext: true,
			story: "the next write comes with this one's key"},
		{name: "other-user", on: keyed, run: otherUser, after: "replay", unless: noOtherUser,
			story: "another user sends the same request, with the same key"},
		{name: "stale-tag", on: tagged, run: staleTag, unless: deletes,
			story: "a change comes with an ETag that is out of date"},
		{name: "tag-race", on: tagged, run: tagRace, after: "stale-tag", unless: deletes,
			story: "eight changes with the same ETag arrive at once"},
	}
}

// Experiments returns their names and stories.
func Experiments() (all []run.Scenario) {
	for _, e := range experiments() {
		all = append(all, e.scenario())
	}
	return all
}

func (e *experiment) scenario() run.Scenario { return run.Scenario{Name: e.name, Story: e.story} }

func experimentNamed(name string) *experiment {
	all := experiments()
	return &all[slices.IndexFunc(all, func(e experiment) bool { return e.name == name })]
}
