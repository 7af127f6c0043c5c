package verdict_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/onceplane/onceplane/lab/verdict"
)

// mishap is what a random fault does to one attempt.
type mishap struct {
	apply   detail
	runs    bool // the work is done
	unknown bool
	pause   time.Duration
}

var mishaps = []mishap{
	{apply: lost, runs: true, unknown: true},
	{apply: cut, runs: true, unknown: true},
	{apply: failed, runs: true, unknown: true},
	{apply: hungUp, runs: true, unknown: true},
	{apply: neverRan, unknown: true},
	{apply: refused(503), unknown: true},
	{apply: throttled(503, time.Second), unknown: true, pause: time.Second},
	{apply: throttled(429, 2*time.Second), pause: 2 * time.Second},
}

// correctTask is the steps of one correct piece of work that meets the given mishaps.
// Each task has a resource of its own, except that creates may be identical twins.
func correctTask(t *rapid.T, id int, met []mishap) []step {
	own := on(fmt.Sprint("/volumes/own", id))
	pause := rapid.SampledFrom([]func(time.Duration) step{wait, advance}).Draw(t, "clock")
	var steps []step
	done := false
	attempt := func(send func(...detail) step, repeat detail, details ...detail) func(mishap) {
		return func(m mishap) {
			all := slices.Clone(details)
			if done {
				all = append(all, repeat)
			}
			steps, done = append(steps, send(append(all, m.apply)...), pause(m.pause)), done || m.runs
		}
	}

	k := key(fmt.Sprint("key", id))
	kind := rapid.SampledFrom([]string{"create", "action", "delete", "tags", "patch", "rotate"}).Draw(t, "kind")
	send := map[string]func(mishap){
		"create": attempt(create, replayed, k, body(rapid.SampledFrom([]string{"x", "y"}).Draw(t, "body"))),
		"action": attempt(stop, replayed, k, own),
		"delete": attempt(remove, replayed, k, own),
		"tags":   attempt(putTags, own, k, own),
		"patch":  attempt(patch, refused(412), own, ifMatch(fmt.Sprint(id))),
		"rotate": attempt(rotate, own, own),
	}[kind]
	for _, m := range met {
		send(m)
		if kind == "rotate" && m.unknown {
			if steps = append(steps, get(own)); done {
				return steps
			}
		}
	}
	send(mishap{apply: by("alice"), runs: true})
	return append(steps, get(own))
}

func TestNoCorrectClientIsAccusedUnderRandomFaults(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		require.NoError(t, flag.Set("rapid.seed", "1"))
	}
	rapid.Check(t, func(t *rapid.T) {
		var tasks [][]step
		for id := range rapid.IntRange(1, 12).Draw(t, "tasks") {
			tasks = append(tasks, correctTask(t, id, rapid.SliceOfN(rapid.SampledFrom(mishaps), 0, 5).Draw(t, "mishaps")))
		}
		var steps []step
		for len(tasks) > 0 {
			i := rapid.IntRange(0, len(tasks)-1).Draw(t, "next")
			if steps, tasks[i] = append(steps, tasks[i][0]), tasks[i][1:]; len(tasks[i]) == 0 {
				tasks = slices.Delete(tasks, i, i+1)
			}
		}
		v := judge(steps...)
		require.Empty(t, v.Findings)
		require.Equal(t, verdict.Pass, v.Result)
	})
}
