package run

import (
	"slices"
	"sync"
	"time"
)

// A forecast knows which runs are expected to share an execution of the command. It is safe for concurrent use.
type forecast struct {
	mu sync.Mutex
	// shared has the runs of each such execution, by the first. The others have nil.
	shared map[*Run][]*Run
	// preparation is how long --setup and the service's start last took.
	preparation time.Duration
}

// Share notes that one execution is expected to serve all the runs, and to be made for the first. That replaces
// what was noted of them before.
func (r *Report) Share(runs []*Run) {
	f := &r.forecast
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.shared == nil {
		f.shared = map[*Run][]*Run{}
	}
	for _, run := range runs {
		f.shared[run] = nil
	}
	f.shared[runs[0]] = runs
}

// served returns the runs of the execution that is made for a run. There are none if it shares an earlier one.
func (f *forecast) served(run *Run) (runs []*Run, preparation time.Duration) {
	f.mu.Lock()
	defer f.mu.Unlock()
	runs, isShared := f.shared[run]
	if !isShared {
		runs = []*Run{run}
	}
	return runs, f.preparation
}

func (f *forecast) notePreparation(took time.Duration) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.preparation = took
}

// Sharing is how many runs the execution serves that is made for a run. It is 0 if the run shares an earlier one's.
func (r *Report) Sharing(run *Run) int {
	served, _ := r.forecast.served(run)
	return len(served)
}

// ExecutionsFor is how often the command is expected to be executed for a run, if it recovers.
func (r *Report) ExecutionsFor(run *Run) int {
	switch {
	case r.Sharing(run) == 0:
		return 0
	case run.Restarts:
		return 2
	}
	return 1
}

// EstimateOf is about how long the executions take that are made for a run.
func (r *Report) EstimateOf(run *Run) time.Duration {
	const backoff = 200 * time.Millisecond // a guess at a client's wait before its first retry
	served, preparation := r.forecast.served(run)
	if len(served) == 0 {
		return 0
	}
	estimate := preparation + time.Duration(r.ExecutionsFor(run))*r.Clean.Exit.Duration
	for _, one := range served {
		estimate += max(backoff, one.Delay)
	}
	return estimate
}

// Estimate is about how long the planned runs take.
func (r *Report) Estimate() time.Duration {
	busyUntil := make([]time.Duration, max(1, r.Method.Options.Jobs)) // for each job
	for _, run := range r.Runs {
		firstFree := slices.Index(busyUntil, slices.Min(busyUntil))
		busyUntil[firstFree] += r.EstimateOf(run)
	}
	return slices.Max(busyUntil)
}
