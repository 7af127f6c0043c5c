package probe

import (
	"net/http"
	"slices"

	"github.com/onceplane/onceplane/internal/xslices"
)

const eightAtOnce = "Eight copies of one request came at once, with one key."

func race(t *trial) *finding {
	found := raceOnce(t)
	if found != nil {
		return found
	}
	return t.underFreshKeys(t.options.Rounds-1, raceOnce)
}

func (t *trial) sendCopies() []*answer {
	return t.together("one of 8 copies at once", slices.Repeat([]request{t.own}, copies))
}

func raceOnce(t *trial) *finding {
	w := t.watch()
	answers := t.sendCopies()
	successes := mostTelling(xslices.Where(answers, (*answer).accepted))
	failed := xslices.Where(answers, (*answer).failed)
	if len(successes) == 0 {
		alone := t.first()
		if !alone.accepted() || len(failed) == 0 {
			return refused(answers[0])
		}
		successes = []*answer{alone}
	}
	winner := successes[0]
	t.reply = winner

	c := t.howOften(w, successes...)
	serverErrors := xslices.Where(failed, func(a *answer) bool { return a.Status != 0 })
	switch {
	case c.isTwice():
		return bothRan.because(eightAtOnce).on(winner).shownBy(c)
	case len(serverErrors) > 0:
		loser := serverErrors[0]
		return raceFails.because(eightAtOnce+" Request #%d succeeded, and #%d got %s.", winner.Seq, loser.Seq, loser).
			on(winner, loser)
	case len(failed) > 0:
		return unwell(failed[0]).on(winner, failed[0])
	case len(successes) == 1:
		return t.keyOutlastsRace(winner, answers, c)
	case c.isUnknown():
		return t.uncounted(c, winner, successes[1])
	}
	return nil
}

// mostTelling leaves out a 202 beside a final response, which says "still running", and successes that name nothing.
func mostTelling(successes []*answer) []*answer {
	isFinal := func(a *answer) bool { return !a.is(http.StatusAccepted) }
	hasID := func(a *answer) bool { return a.ReturnedID != "" }
	for _, isTelling := range []func(*answer) bool{isFinal, hasID} {
		if slices.ContainsFunc(successes, isTelling) {
			successes = xslices.Where(successes, isTelling)
		}
	}
	return successes
}

// keyOutlastsRace makes sure that it was the key that kept the other copies out, and that it still does.
func (t *trial) keyOutlastsRace(winner *answer, answers []*answer, during count) *finding {
	turnedAway := xslices.Where(answers, (*answer).unauthentic)
	if len(turnedAway) == len(answers)-1 {
		return stoppedBySignature(turnedAway[0]).on(winner, turnedAway[0])
	}
	w := t.openWindow()
	again := t.persist("the same request, after the race", t.own, (*answer).busy)
	switch {
	case t.isRefusedAsDone(again):
		return nil
	case !again.accepted() && t.mayBeForSignature(again):
		return stoppedBySignature(again).on(winner, again)
	case !again.accepted():
		return notReplayed.because("Request #%d repeated one that had succeeded, and got %s.", again.Seq, again).
			on(winner, again)
	}
	c := t.howOftenAgain(w, during, winner, again)
	switch {
	case c.isTwice() && t.had("replay", Held):
		return losesKey.because("Request #%d won a race. The same request with the same key, #%d, came later.",
			winner.Seq, again.Seq).on(winner, again).shownBy(c)
	case c.isTwice():
		return ranAgain(winner, again, c)
	case c.isUnknown():
		return t.uncounted(c, winner, again)
	}
	return nil
}
