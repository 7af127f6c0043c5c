package probe

import (
	"net/http"
	"slices"

	"github.com/onceplane/onceplane/internal/xslices"
)

// createRace tries one value after another, for as long as the server creates nothing.
func createRace(t *trial) (doubt *finding) {
	for _, c := range append(t.own.changes(), change{}) {
		var variants []request
		for n := range copies {
			variants = append(variants, t.own.with(c, n+1).withFreshKey())
		}
		answers := t.together("one of 8 creates at once, each with "+c.String(), variants)
		winner := xslices.First(answers, (*answer).accepted)
		if winner != nil {
			defer t.overwrite(winner)
			return t.judgeCreates(c, answers)
		}
		first := answers[0]
		switch {
		case first.unauthentic():
			return stoppedBySignature(first).on(first)
		case first.failed(), first.lostRace():
			return refused(first)
		}
		doubt = changeRefused(first, c).on(first)
	}
	return doubt
}

func (t *trial) judgeCreates(c change, answers []*answer) *finding {
	// A copy of what is there already may succeed (RFC 9110 §13.1.1), but it cannot create.
	winners := xslices.Where(answers, func(a *answer) bool {
		return a.is(http.StatusCreated) || a.accepted() && c.hasManyValues()
	})
	last := answers[len(answers)-1]
	switch {
	case len(winners) > 1:
	case slices.ContainsFunc(answers, (*answer).lostRace):
		return nil
	case last.failed():
		return unwell(last).on(last)
	default:
		return changeRefused(last, c).on(last)
	}

	late := t.send("one more create after the race, with "+c.String(), t.own.with(c, copies+1).withFreshKey())
	switch {
	case !late.accepted():
		return bothCreated.because("Eight creates came at once with If-None-Match: *, and %d were accepted. "+
			"Each but the first replaced what another had made.", len(winners)).on(winners[0], winners[1])
	case t.own.Method == http.MethodPost:
		return makesOthers.because("Request #%d came after the race, and was accepted too.", late.Seq).on(winners[0], late)
	}
	return ignoresNoneMatch.because("Request #%d made the resource. Request #%d came later with If-None-Match: *, "+
		"and was accepted too.",
		winners[0].Seq, late.Seq).on(winners[0], late)
}

// overwrite gives the resource the content that the command has asked for, and the command the winner's response.
func (t *trial) overwrite(winner *answer) {
	t.reply = winner
	if t.own.Method != http.MethodPut {
		return
	}
	unconditional := t.own.withFreshKey().clone()
	unconditional.Header.Del("If-None-Match")
	t.send("the command's request, with no precondition", unconditional)
}
