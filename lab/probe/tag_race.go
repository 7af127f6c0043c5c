package probe

import (
	"net/http"
	"slices"

	"github.com/onceplane/onceplane/internal/xslices"
)

// tagRace tries one value after another until the server takes a change, and then repeats the race with that.
func tagRace(t *trial) (doubt *finding) {
	r := &resource{trial: t, tag: t.ownTag()}
	defer r.restore()
	state := r.read()
	changes := append(t.own.changes(), change{})
	held := false
	for t.round < t.options.Rounds && len(changes) > 0 && t.ctx.Err() == nil {
		race := r.raceChanges(changes[0], state)
		doubt = r.judgeRace(race)
		if len(race.winners) > 0 {
			r.tag = race.winners[0].tag(r.tag)
			state = r.readWhenStrong()
		}
		held = held || doubt == nil
		switch {
		case doubt.broken():
			return doubt
		case r.tag == "":
			changes = nil
		case held, slices.ContainsFunc(race.answers, (*answer).failed):
			t.nextRound()
		default:
			changes = changes[1:]
		}
	}
	if held {
		return nil
	}
	return doubt
}

// A raceOfChanges is one round.
type raceOfChanges struct {
	change  change
	answers []*answer
	// winners were accepted, and did not say that the tag stayed.
	winners []*answer
	// late is one more change with the same tag, which has not been sent.
	late request
	// sawBefore says that the resource could be read, so that no change had the value which it had already.
	sawBefore bool
}

func (r *resource) raceChanges(c change, state *answer) raceOfChanges {
	variants := r.variants(c, state)
	race := raceOfChanges{change: c, late: variants[copies], sawBefore: state.accepted()}
	race.answers = r.together("one of 8 at once, each with "+c.String(), variants[:copies])
	accepted := xslices.Where(race.answers, (*answer).accepted)
	race.winners = xslices.Where(accepted, func(a *answer) bool { return a.tag(r.tag) != r.tag })
	if len(accepted) > 0 {
		r.reply = accepted[0]
		r.isDisturbed = true
	}
	return race
}

// variants returns one more than a race needs. None has the value that the resource has already, or that the round before had.
func (r *resource) variants(c change, state *answer) (all []request) {
	const span = 12
	from := r.round % 2 * span
	for n := from + 1; len(all) <= copies; n++ {
		if !c.hasManyValues() || n > from+2*copies || !state.shows(c, n) {
			all = append(all, r.own.with(c, n).withFreshKey().withTag(r.tag))
		}
	}
	return all
}

func (r *resource) judgeRace(race raceOfChanges) *finding {
	first := race.answers[0]
	last := race.answers[len(race.answers)-1]
	failed := xslices.Where(race.answers, (*answer).failed)
	keptOut := xslices.Where(race.answers, (*answer).lostRace)
	switch {
	case len(race.winners) > 1:
		return r.judgeWinners(race)
	case len(failed) > 0:
		return unwell(failed[0]).on(failed[0])
	case len(race.winners) == 1 && len(keptOut) > 0:
		return nil
	case first.unauthentic():
		return stoppedBySignature(first).on(first)
	case len(race.winners) == 0 && first.accepted():
		return tagStands.because("Request #%d was accepted, but left the tag as it was.", first.Seq).on(first)
	}
	return changeRefused(last, race.change).on(last)
}

func (a *answer) lostRace() bool { return a.is(http.StatusPreconditionFailed) || a.busy() }

// judgeWinners sends one more change alone. If that is refused, then the value matters and the tag has moved.
func (r *resource) judgeWinners(race raceOfChanges) *finding {
	a := race.winners[0]
	b := race.winners[max(1, slices.IndexFunc(race.winners, func(w *answer) bool { return w.tag("") != a.tag("") }))]
	twoTags := a.tag("") != b.tag("") && !isWeak(a.tag(""))
	twoValues := race.change.hasManyValues() && (race.sawBefore || len(race.winners) > 2 || a.tag("") != "")

	late := r.send("the same tag after the race, with "+race.change.String(), race.late)
	switch {
	case late.accepted() && r.hasTag(r.tag):
	case late.accepted() && twoTags:
		return takesStaleTag.because("Requests #%d and #%d had the same If-Match, and each moved the tag. "+
			"Request #%d came alone with that old tag, and was accepted too.", a.Seq, b.Seq, late.Seq).on(a, b, late)
	case twoTags, twoValues && late.is(http.StatusPreconditionFailed, http.StatusConflict):
		return bothWon.because("Eight changes came at once with the same If-Match, and %d were accepted. "+
			"Only one of them can have seen the state that it replaced.", len(race.winners)).on(a, b)
	}
	return tagStands.because("Several copies were accepted, but the probe did not see each move the tag.").on(a, b)
}
