package probe

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// This file has the experiments on If-Match. Each copy has a new key and a changed value, since a replay, or a change
// that is applied already, may succeed whatever its tag (RFC 9110 §13.1.1).

func deletes(_ *Probe, w *write) *finding {
	if w.Method != http.MethodDelete {
		return nil
	}
	return leavesNoTag.because("After %s there is no resource whose tag could move again.", w.Operation.ID)
}

func (t *trial) ownTag() string { return t.own.Header.Get("If-Match") }

// resource reads what the command's request changes: what is at its own path, or the item that it is under.
func (t *trial) resource() (a *answer) {
	paths, segments := []string{t.own.Path}, strings.Split(t.own.Path, "/")
	if depth := strings.Count(t.subject.Target, "/") + 1; depth > 1 && depth < len(segments) {
		if paths = append(paths, strings.Join(segments[:depth], "/")); t.own.Method == http.MethodPost {
			slices.Reverse(paths) // its own path may be a list's, with a tag of its own
		}
	}
	for _, path := range paths {
		if a = t.send("a read of the resource", t.own.read(path)); a.accepted() && a.tag("") != "" {
			break
		}
	}
	return a
}

// stillHas reports whether a tag is current after all. The tags of the responses were then of something else.
func (t *trial) stillHas(tag string) bool {
	return strings.TrimPrefix(t.resource().tag(tag), "W/") == strings.TrimPrefix(tag, "W/")
}

// tagAfter returns the tag that a write has left, or "" if the server shows none.
func (t *trial) tagAfter(write *answer) string {
	if tag := write.tag(t.ownTag()); tag != "" {
		return tag
	}
	return t.resource().tag(t.ownTag())
}

// restore makes the command's own change once more, so that it finds what it has asked for, with the current tag.
func (t *trial) restore(tag string) {
	if tag == "" {
		return
	}
	if a := t.send("the command's request, with the current tag", t.own.withFreshKey().withTag(tag)); a.accepted() {
		t.reply = a
	}
}

func staleTag(t *trial) *finding {
	first := t.first()
	if !first.accepted() {
		return refused(first)
	}
	current, disturbed := t.tagAfter(first), false
	defer func() {
		if disturbed {
			t.restore(current)
		}
	}()
	var doubt *finding
	// It takes two copies that move the tag, since the command's request may have changed nothing, which leaves its tag good for one.
	var moved []*answer
	outdated := false
	for _, c := range append(t.own.changes(), change{}) {
		for n, earlier := 1, len(moved); len(moved) == earlier+n-1 && len(moved) < 2; n++ {
			stale := t.send("the old tag, with "+c.String(), t.own.with(c, n).withFreshKey())
			switch {
			case stale.is(http.StatusPreconditionFailed):
				return nil
			case stale.accepted():
				before := current
				if current, disturbed = t.tagAfter(stale), true; current != before {
					moved, outdated = append(moved, stale), outdated || !t.stillHas(t.ownTag())
				}
				doubt = tagStands.because("Request #%d had the old tag and was accepted, but the probe did not see the tag move.", stale.Seq).on(first, stale)
			case stale.failed(), stale.throttled():
				return unwell(stale).on(first, stale)
			case stale.unauthentic():
				doubt = signature(stale).on(first, stale)
			default: // the refusal was for the tag if the same change is accepted with the current one
				if fresh := t.send("the current tag, with "+c.String(), stale.to.withFreshKey().withTag(cmp.Or(current, "*"))); fresh.accepted() {
					current, disturbed = t.tagAfter(fresh), true
					return nil
				}
				doubt = cmp.Or(doubt, changeRefused(stale, c).on(first, stale))
			}
		}
		if len(moved) == 2 {
			if !outdated {
				break
			}
			return takesStaleTag.because("Request #%d changed the resource. Requests #%d and #%d came later with the same If-Match, and each was "+
				"accepted and moved the tag. So a client overwrites changes that it has never seen.", first.Seq, moved[0].Seq, moved[1].Seq).on(first, moved[0], moved[1])
		}
	}
	return doubt
}

func tagRace(t *trial) (problem *finding) {
	tag, state := t.ownTag(), t.resource()
	defer func() {
		if t.reply == nil {
			t.first()
			return
		}
		t.restore(tag)
	}()
	race := func(c change, round int) (found *finding, goOn bool) {
		variants := t.variants(c, round, tag, state)
		answers := t.together("one of 8 at once, each with "+c.String(), variants[:copies])
		winners := where(answers, func(a *answer) bool { return a.accepted() && a.tag(tag) != tag })
		if accepted := where(answers, (*answer).accepted); len(accepted) > 0 {
			t.reply = accepted[0]
		}
		if found = t.raceOfTags(c, answers, winners, variants[copies], state.accepted()); len(winners) > 0 {
			state = t.resource()
			tag = cmp.Or(state.tag(tag), winners[0].tag(tag))
		}
		return found, !found.broken() && tag != "" && !slices.ContainsFunc(answers, (*answer).failed)
	}
	for _, c := range append(t.own.changes(), change{}) {
		var goOn bool
		if problem, goOn = race(c, 0); problem != nil && goOn {
			continue
		}
		for round, last := 1, problem; round < rounds && last == nil && goOn; round++ {
			if last, goOn = race(c, round); last.broken() {
				return last
			}
		}
		break
	}
	return problem
}

// variants returns one more than a race needs. None has the value that the resource has already, or that the round before had.
func (t *trial) variants(c change, round int, tag string, resource *answer) (all []request) {
	has := slices.Collect(maps.Values(resource.values))
	const span = 12
	from := round % 2 * span
	for n := from + 1; len(all) <= copies; n++ {
		if c.Path == "" || c.IsSwitch() || n > from+2*copies || !slices.Contains(has, c.Variant(n)) {
			all = append(all, t.own.with(c, n).withFreshKey().withTag(tag))
		}
	}
	return all
}

// raceOfTags judges one race. Its winners were accepted, and did not say that the tag stayed.
func (t *trial) raceOfTags(c change, answers, winners []*answer, late request, sawBefore bool) *finding {
	failed := where(answers, (*answer).failed)
	keptOut := where(answers, func(a *answer) bool { return a.is(http.StatusPreconditionFailed) || a.busy() })
	switch {
	case len(winners) > 1:
	case len(failed) > 0:
		return unwell(failed[0]).on(failed[0])
	case len(winners) == 1 && len(keptOut) > 0:
		return nil
	case answers[0].unauthentic():
		return signature(answers[0]).on(answers[0])
	case len(winners) == 0 && answers[0].accepted():
		return tagStands.because("Request #%d was accepted, but left the tag as it was.", answers[0].Seq).on(answers[0])
	default:
		return changeRefused(answers[len(answers)-1], c).on(answers[len(answers)-1])
	}
	a, b := winners[0], winners[1]
	if i := slices.IndexFunc(winners, func(w *answer) bool { return w.tag("") != a.tag("") }); i >= 0 {
		b = winners[i]
	}
	twoTags := a.tag("") != b.tag("") && !strings.HasPrefix(a.tag(""), "W/")
	twoValues := c.Path != "" && !c.IsSwitch() && (sawBefore || len(winners) > 2 || a.tag("") != "")
	// If one that comes alone is refused, then the value matters and the tag has moved.
	switch alone := t.send("the same tag after the race, with "+c.String(), late); {
	case alone.accepted() && t.stillHas(late.Header.Get("If-Match")):
	case alone.accepted() && twoTags:
		return takesStaleTag.because("Requests #%d and #%d had the same If-Match, and each moved the tag. Request #%d came alone with that "+
			"old tag, and was accepted too.", a.Seq, b.Seq, alone.Seq).on(a, b, alone)
	case twoTags, twoValues && alone.is(http.StatusPreconditionFailed, http.StatusConflict):
		return bothWon.because("Eight changes came at once with the same If-Match, and %d were accepted. Only one of them can have seen "+
			"the state that it replaced.", len(winners)).on(a, b)
	}
	return tagStands.because("Several copies were accepted, but the probe did not see each move the tag.").on(a, b)
}
