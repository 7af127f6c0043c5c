package probe

func restart(t *trial) *finding {
	w := t.watch()
	first := t.first()
	if !first.accepted() {
		return refused(first)
	}
	before := t.byEffects(w, first)
	t.restartService()
	if !t.subject.isEvent() {
		t.control() // if the service counts its ids from 1 again, a second run now cannot get the first one's
	}

	w = t.openWindow()
	again := t.persist("the same request, after the service was started again", t.own, (*answer).busy)
	c := t.howOftenAgain(w, before, first, again)
	switch {
	case c.isTwice():
		return forgetsOnRestart.because("The service was started again after request #%d, and #%d repeated it.",
			first.Seq, again.Seq).on(first, again).shownBy(c)
	case again.unauthentic(), !again.accepted() && !t.subject.isEvent() && !t.isRefusedAsDone(again):
		return lostMore.because("After the restart, request #%d repeated #%d and got %s.", again.Seq, first.Seq, again).
			on(first, again)
	case c.isUnknown() && t.subject.isEvent():
		return t.fellShort(c, first, again)
	case c.isUnknown():
		return t.uncounted(c, first, again)
	}
	return nil
}

func (t *trial) restartService() { t.fail(t.workspace.Service.Restart(t.ctx)) }
