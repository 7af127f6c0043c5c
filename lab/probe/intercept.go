package probe

import (
	"sync"
	"time"

	"github.com/onceplane/onceplane/lab/proxy"
)

// This file decides what becomes of each of the command's writes.

// longestTurn is how long another write can keep an experiment waiting. It may be a stream that never ends.
const longestTurn = 2 * time.Second

// An arrival is one of the command's writes, as the trial has recognised it.
type arrival struct {
	*proxy.Write
	// own has a new key, if an earlier run has used the command's. hasSpentKey says that a signature forbids that.
	own         request
	hasSpentKey bool
	// isTaken says that the trial takes it over, and isLast that the experiment runs on it.
	isTaken, isLast bool
}

func (t *trial) intercept(w *proxy.Write) {
	a := t.recognise(w)
	if a.isTaken {
		defer t.busy.Done()
		t.turn.Lock()
		defer t.turn.Unlock()
		t.takeOver(a)
		return
	}
	t.turn.RLock()
	release := sync.OnceFunc(t.turn.RUnlock)
	defer release()
	defer time.AfterFunc(longestTurn, release).Stop()
	switch {
	case w.Abandoned():
	case a.own.key != w.Key:
		w.Reply(w.Send(t.ctx, "", a.own.Request))
	default:
		w.Pass()
	}
}

// recognise counts the write, and says whether it is one to take over.
func (t *trial) recognise(w *proxy.Write) arrival {
	delivered := eventOf(w, t.options.Webhook)
	t.mu.Lock()
	defer t.mu.Unlock()
	a := arrival{Write: w, own: request{w.Request, w.Operation.KeyName, w.Key}}
	if delivered == nil {
		t.renewKey(&a)
	} else {
		w.ShowKey(delivered.idName, delivered.id)
		if t.hasEvent(delivered.id) {
			return a
		}
		t.events = append(t.events, delivered)
	}
	t.counts[w.Operation.ID]++
	if len(t.pending) == 0 || !t.isDue(t.pending[0], w, delivered) {
		return a
	}
	t.pending = t.pending[1:]
	t.busy.Add(1)
	a.isTaken = true
	a.isLast = len(t.pending) == 0
	return a
}

// renewKey replaces a key that an earlier run has used, as in a script that has it written out. The server would
// otherwise answer every experiment from its store.
func (t *trial) renewKey(a *arrival) {
	owner, _ := t.keyOwners.LoadOrStore(a.Key, t.number)
	switch {
	case owner == t.number, a.Key == "", a.Request == nil:
	case a.own.signed():
		a.hasSpentKey = !t.startsEmpty()
	default:
		if t.newKeys[a.Key] == "" {
			t.newKeys[a.Key] = freshKey(a.Key)
		}
		a.own = a.own.withKey(t.newKeys[a.Key])
	}
}

// isDue reports whether a write is the one that the clean run had: at the same place, and with the same promise.
func (t *trial) isDue(clean *write, w *proxy.Write, delivered *event) bool {
	switch {
	case clean.Operation.ID != w.Operation.ID, t.counts[w.Operation.ID] < clean.occurrence:
		return false
	case w.Request == nil:
		return true
	case clean.isEvent():
		return delivered != nil && delivered.kind == clean.event.kind
	}
	header := w.Request.Header
	return (!clean.keyed() || w.Key != "") &&
		(!clean.tagged() || isTag(header.Get("If-Match"))) &&
		(!clean.createsOnly() || header.Get("If-None-Match") == "*")
}

func (t *trial) takeOver(a arrival) {
	t.taken = a.Write
	t.own = a.own
	t.reply = nil
	t.replied = false
	switch {
	case t.made:
	case a.Request == nil:
		t.conclude(tooLarge.because("The body of %s has more than 8 MiB.", a.Operation.ID))
	case a.hasSpentKey:
		t.conclude(fixedKey.because("An earlier run has used the key of %s, "+
			"and a signature keeps the probe from changing it.", a.Operation.ID))
	case !a.isLast:
		t.experiment.prepare(t)
	case t.subject.isEvent() && t.experiment.runOnEvent != nil:
		t.conclude(t.experiment.runOnEvent(t))
	default:
		t.conclude(t.blameRightCause(t.experiment.run(t)))
	}
	switch {
	case t.replied:
	case t.reply == nil:
		a.Pass()
	default:
		a.Reply(t.reply.Answer)
	}
}

func (t *trial) conclude(found *finding) {
	t.made = true
	t.found = found
	t.restOfRun = t.openWindow()
}
