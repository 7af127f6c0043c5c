package probe

import (
	"context"
	"sync"
	"time"

	"github.com/onceplane/onceplane/lab/proxy"
	"github.com/onceplane/onceplane/lab/run"
)

// A trial is one experiment on one write. It watches the command's writes, and takes over when that one comes.
type trial struct {
	*Probe
	ctx        context.Context
	experiment *experiment
	subject    *write
	run        *run.Run

	mu      sync.Mutex
	counts  map[string]int    // the command's writes, by operation
	renewed map[string]string // what stands in for each key that an earlier run has used
	pending []*write          // those that it has yet to take over, in order
	busy    sync.WaitGroup

	// The rest belongs to the goroutine that has the turn.
	port     *proxy.Write
	own      request // the command's
	earlier  *answer // to the subject, if the experiment is on the next write
	reply    *answer // what the command is to get
	controls map[request]*answer
	wrote    bool // it has sent a write
	made     bool
	problem  *finding
}

func newTrial(ctx context.Context, p *Probe, run *run.Run) *trial {
	t := &trial{
		Probe: p, ctx: ctx, experiment: experimentNamed(run.Scenario.Name), subject: p.subjects[run], run: run,
		counts: map[string]int{}, renewed: map[string]string{}, controls: map[request]*answer{},
	}
	if t.pending = []*write{t.subject}; t.experiment.onNext {
		t.pending = append(t.pending, t.subject.next)
	}
	return t
}

// outcomeOf waits for an earlier experiment on the same write. It returns "" if that is not made.
func (t *trial) outcomeOf(experiment string) run.Outcome {
	run := t.subject.runs[experiment]
	if run == nil || run == t.run {
		return ""
	}
	run.Wait()
	return run.Outcome
}

// obstacle says why the command need not be run at all.
func (t *trial) obstacle() *finding {
	e := t.experiment
	for _, earlier := range experiments() { // so that none is waited for while this one has the turn
		if earlier.name == e.name {
			break
		}
		t.outcomeOf(earlier.name)
	}
	switch {
	case t.outcomeOf(e.after) == Broken:
		return sameFlaw(e.after)
	case t.subject.Response.Size > proxy.MaxIntercepted:
		return tooLarge.because("The response to %s has more than 8 MiB.", t.run.Operation)
	case e.unless != nil:
		return e.unless(t.Probe, t.subject)
	}
	return nil
}

// longestTurn is how long another write can keep an experiment waiting. It may be a stream that never ends.
const longestTurn = 2 * time.Second

func (t *trial) intercept(w *proxy.Write) {
	own, usedBefore, claimed, last := t.claim(w)
	if claimed {
		defer t.busy.Done()
		t.turn.Lock()
		defer t.turn.Unlock()
		t.takeOver(w, own, usedBefore, last)
		return
	}
	t.turn.RLock()
	release := sync.OnceFunc(t.turn.RUnlock)
	defer release()
	defer time.AfterFunc(longestTurn, release).Stop()
	switch {
	case w.Abandoned():
	case own.key != w.Key:
		w.Reply(w.Send(t.ctx, "", own.Request))
	default:
		w.Pass()
	}
}

// claim counts the write, and says whether it is one to take over. If an earlier run has used its key, as in a
// script that has it written out, it gets a new one: the server would answer every experiment from its store.
func (t *trial) claim(w *proxy.Write) (own request, usedBefore, claimed, last bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	own = request{w.Request, w.Operation.KeyName, w.Key}
	if user, _ := t.keys.LoadOrStore(w.Key, t.run); user != t.run && w.Key != "" && w.Request != nil {
		if usedBefore = own.signed(); !usedBefore {
			if t.renewed[w.Key] == "" {
				t.renewed[w.Key] = freshKey(w.Key)
			}
			own = own.withKey(t.renewed[w.Key])
		}
	}
	name := w.Operation.ID
	t.counts[name]++
	if len(t.pending) == 0 || t.pending[0].Operation.ID != name || t.counts[name] < t.pending[0].occurrence || !alike(t.pending[0], w) {
		return own, usedBefore, false, false
	}
	t.pending = t.pending[1:]
	t.busy.Add(1)
	return own, usedBefore, true, len(t.pending) == 0
}

// alike reports whether a write has a key and a tag if the clean run's had.
func alike(clean *write, w *proxy.Write) bool {
	return (!clean.keyed() || w.Key != "") && (!clean.tagged() || w.Request == nil || isTag(w.Request.Header.Get("If-Match")))
}

func (t *trial) takeOver(w *proxy.Write, own request, usedBefore, last bool) {
	t.port, t.own, t.reply = w, own, nil
	switch {
	case t.made:
	case w.Request == nil:
		t.made, t.problem = true, tooLarge.because("The body of %s has more than 8 MiB.", w.Operation.ID)
	case usedBefore && t.options.Setup == "":
		t.made, t.problem = true, fixedKey.because("An earlier run has used the key of %s, and a signature keeps the probe from changing it.", w.Operation.ID)
	case !last:
		t.earlier = t.first()
	default:
		t.made, t.problem = true, t.conclude(t.experiment.run(t))
	}
	if t.reply == nil {
		w.Pass()
		return
	}
	w.Reply(t.reply.Answer)
}

// conclude keeps an experiment that is made without `replay` from blaming its own cause where the server ignores keys.
func (t *trial) conclude(problem *finding) *finding {
	if !problem.broken() || t.experiment.after != "replay" || t.experiment.onNext || t.outcomeOf("replay") != "" {
		return problem
	}
	const note = "the command's request again"
	if first := t.send(note, t.own); first.accepted() {
		if second := t.send(note, t.own); second.accepted() && t.compare(first, second) == different {
			return ranAgain(first, second)
		}
	}
	return problem
}

// anew repeats an experiment that has held, under new keys, since luck in timing may have hidden a flaw. It returns only a flaw.
func (t *trial) anew(times int, run func(*trial) *finding) (problem *finding) {
	own, reply := t.own, t.reply
	defer func() { t.own, t.reply = own, reply }()
	for ; times > 0 && problem == nil; times-- {
		t.own = own.withFreshKey()
		if problem = run(t); problem.broken() {
			return problem
		}
	}
	return nil
}

// settle waits for an experiment that has outlasted the command, and lets no other begin.
func (t *trial) settle() {
	t.mu.Lock()
	t.pending = nil
	t.mu.Unlock()
	t.busy.Wait()
}

func (t *trial) result() *finding {
	switch {
	case t.run.Missed != "":
		return tooMany.because("The journal of a run holds 64 MiB. The command passed that limit, and was stopped.")
	case t.made:
		return t.problem
	case t.run.Exit.TimedOut:
		return timedOut.because("The command had not come to the write after %s, and was stopped.", run.Round(t.run.Exit.Duration))
	case t.earlier != nil:
		return neverCame.because("This time the command exited %d without %s.", t.run.Exit.ExitCode, t.subject.next.Operation.ID)
	}
	return neverCame.because("This time the command exited %d without %s.", t.run.Exit.ExitCode, t.run.Operation)
}
