package check

import (
	"cmp"
	"slices"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
)

// An aim leads the faults of one execution to their requests. It finds a request by its place among those of its call
// site, and so has to tell a first attempt from a retry. The fault table calls it for one request at a time.
type aim struct {
	trials  []*Trial
	targets map[place]*Trial
	counted map[callSite]int
	// byKey has the keyed requests that were hit. awaited has all that were hit and not yet retried, by what they ask for.
	byKey   map[fault.Request]*Trial
	awaited map[asking][]*Trial

	// attempts has the seqs of each trial's request and of its retries.
	attempts map[*Trial][]int64
	// The latest request, and whose it is.
	latest int64
	owner  *Trial
}

type (
	callSite struct{ operation, site string }
	// A place is that of a request among those of its call site.
	place struct {
		callSite
		skip int
	}
	// An asking is what a request asks for, whatever its key.
	asking struct{ operation, path, content string }
)

func askingOf(e *journal.Entry) asking {
	return asking{e.Operation.ID, e.Path, cmp.Or(e.Fingerprint, e.Query)}
}

func newAim(trials []*Trial) *aim {
	a := &aim{
		trials:   trials,
		targets:  map[place]*Trial{},
		counted:  map[callSite]int{},
		byKey:    map[fault.Request]*Trial{},
		awaited:  map[asking][]*Trial{},
		attempts: map[*Trial][]int64{},
	}
	for _, t := range trials {
		a.targets[place{callSite{t.Operation, t.request.site}, t.request.skip}] = t
	}
	return a
}

// faults returns the faults to arm. The first stage hits a trial's request, and the second its first retry. The trials of
// one operation have the same stages.
func (a *aim) faults(stagesOf func(*Trial) []fault.Spec) (specs []fault.Spec) {
	isArmed := map[*usage]bool{}
	for _, t := range a.trials {
		u := t.usage
		if isArmed[u] {
			continue
		}
		isArmed[u] = true
		for i, spec := range stagesOf(t) {
			spec.Operation = u.ID
			spec.Times = len(a.trials)
			spec.Pick = func(e *journal.Entry) bool { return a.attemptNumber(u, e) == i+1 }
			specs = append(specs, spec)
		}
	}
	return specs
}

// attemptNumber counts from 1. It is 0 for a request that is no trial's.
func (a *aim) attemptNumber(u *usage, e *journal.Entry) int {
	if e.Seq != a.latest {
		a.latest = e.Seq
		a.owner = a.retriedBy(e)
		if a.owner == nil {
			a.owner = a.firstAttemptOf(u, e)
		}
		if a.owner != nil {
			a.attempts[a.owner] = append(a.attempts[a.owner], e.Seq)
		}
	}
	return len(a.attempts[a.owner])
}

// retriedBy returns the trial whose request has the same key, or else asked for the same and has not been retried.
func (a *aim) retriedBy(e *journal.Entry) *Trial {
	asked := askingOf(e)
	trial := a.byKey[fault.RequestOf(e)]
	if trial == nil && len(a.awaited[asked]) > 0 {
		trial = a.awaited[asked][0]
	}
	a.awaited[asked] = slices.DeleteFunc(a.awaited[asked], func(t *Trial) bool { return t == trial })
	if trial != nil && e.HasKey() {
		a.byKey[fault.RequestOf(e)] = trial
	}
	return trial
}

func (a *aim) firstAttemptOf(u *usage, e *journal.Entry) *Trial {
	site := callSite{u.ID, u.siteOf(e)}
	trial := a.targets[place{site, a.counted[site]}]
	a.counted[site]++
	if trial == nil {
		return nil
	}
	a.awaited[askingOf(e)] = append(a.awaited[askingOf(e)], trial)
	if e.HasKey() {
		a.byKey[fault.RequestOf(e)] = trial
	}
	return trial
}
