package probe

import (
	"cmp"
	"net/http"
	"strings"
)

func staleTag(t *trial) *finding {
	first := t.first()
	if !first.accepted() {
		return refused(first)
	}
	r := &resource{trial: t}
	r.follow(first)
	defer r.restore()
	found := r.tryOldTag(first)
	if found.broken() {
		return found
	}
	return cmp.Or(r.tagFollowsContent(), found)
}

// tryOldTag needs two copies that move the tag before it accuses. The command's request may have changed nothing,
// which leaves its tag good for one.
func (r *resource) tryOldTag(first *answer) (doubt *finding) {
	var movers []*answer
	isOutdated := false
	changes := append(r.own.changes(), change{})
	for n := 1; len(changes) > 0 && len(movers) < 2; n++ {
		c := changes[0]
		stale := r.send("the old tag, with "+c.String(), r.own.with(c, n).withFreshKey())
		switch {
		case stale.is(http.StatusPreconditionFailed):
			return nil
		case stale.failed(), stale.throttled():
			return unwell(stale).on(first, stale)
		case stale.accepted():
			doubt = tagStands.because("Request #%d had the old tag and was accepted, "+
				"but the probe did not see the tag move.",
				stale.Seq).on(first, stale)
			if r.movesTag(stale) {
				movers = append(movers, stale)
				isOutdated = isOutdated || !r.hasTag(r.ownTag())
				continue
			}
		case stale.unauthentic():
			doubt = stoppedBySignature(stale).on(first, stale)
		case r.takesWithCurrentTag(stale, c):
			return nil
		default:
			doubt = cmp.Or(doubt, changeRefused(stale, c).on(first, stale))
		}
		changes = changes[1:]
	}
	if len(movers) < 2 || !isOutdated {
		return doubt
	}
	return takesStaleTag.because("Request #%d changed the resource. Requests #%d and #%d came later with the same "+
		"If-Match, and each was accepted and moved the tag. So a client overwrites changes that it has never seen.",
		first.Seq, movers[0].Seq, movers[1].Seq).on(first, movers[0], movers[1])
}

// movesTag follows a change that was accepted.
func (r *resource) movesTag(accepted *answer) bool {
	before := r.tag
	r.follow(accepted)
	r.isDisturbed = true
	return r.tag != before
}

// takesWithCurrentTag reports whether a refusal was for the tag, and not for the changed value.
func (r *resource) takesWithCurrentTag(refusal *answer, c change) bool {
	fresh := r.send("the current tag, with "+c.String(), refusal.to.withFreshKey().withTag(cmp.Or(r.tag, "*")))
	if fresh.accepted() {
		r.movesTag(fresh)
	}
	return fresh.accepted()
}

// tagFollowsContent makes a few changes in quick succession. A tag that is made from whole seconds stays through one.
func (r *resource) tagFollowsContent() *finding {
	changes := r.own.changes()
	if len(changes) == 0 || r.own.Method == http.MethodPost {
		return nil
	}
	c := changes[0]
	before := r.read()
	const firstVariant, tries = 6, 3 // tryOldTag may have used those below
	for n := firstVariant; n < firstVariant+tries; n++ {
		tag := before.Header.Get("ETag")
		if !before.accepted() || !strings.HasPrefix(tag, `"`) {
			return nil
		}
		changed := r.send("the current tag, with "+c.String(), r.own.with(c, n).withFreshKey().withTag(tag))
		if !changed.accepted() {
			return nil
		}
		r.movesTag(changed)
		after := r.read()
		if after.Header.Get("ETag") == tag && after.shows(c, n) && !before.shows(c, n) {
			return tagStaysPut.because("Request #%d changed the content. The reads before and after it, #%d and #%d, "+
				"have the same strong ETag. So a client with that tag overwrites a change that it has never seen.",
				changed.Seq, before.Seq, after.Seq).on(before, changed, after)
		}
		before = after
	}
	return nil
}
