package run

import (
	"cmp"
	"slices"

	"github.com/onceplane/onceplane/lab/contract"
	"github.com/onceplane/onceplane/lab/evidence"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run/child"
	"github.com/onceplane/onceplane/lab/verdict"
)

// An Execution is one process of the command, from its start to its end.
type Execution struct {
	Exit    child.Result
	Entries []journal.Entry // masked
	Missed  string          // why the journal is incomplete, if it is
	// Service is nil if there is none.
	Service *ServiceState

	tally journal.Tally
}

// ServiceDied is false if there is no service.
func (x *Execution) ServiceDied() bool { return x.Service != nil && x.Service.Died }

// Observed is what a run left to judge.
type Observed struct {
	// Execution is the first, or the second if the first was killed. Its Entries are those of both.
	Execution
	// Rerun is nil unless the command was run again.
	Rerun         *Rerun
	Remains       Remains
	UnknownRoutes []UnknownRoute   // of a clean run only
	Contract      *contract.Report // likewise
	// Observation is nil with no observer.
	Observation *evidence.Observation

	// Evidence and Findings are set by [Runner.Examine]. Judging removes the findings that the clean runs explain.
	Evidence *evidence.Run
	Findings []verdict.Finding
}

// A Rerun is the second execution of a run.
type Rerun struct {
	// After is the seq of the first execution's last request.
	After int64
	// First is how the first execution ended, and Exit how the second did.
	First, Exit child.Result
}

// AddRerun adds the second execution.
func (o *Observed) AddRerun(again Execution) {
	o.Rerun = &Rerun{First: o.Exit, Exit: again.Exit}
	if len(o.Entries) > 0 {
		o.Rerun.After = o.Entries[len(o.Entries)-1].Seq
	}
	if o.Exit.Killed {
		o.Exit = again.Exit
	}
	o.Entries = append(o.Entries, again.Entries...)
	o.Missed = cmp.Or(o.Missed, again.Missed)
	o.Service = again.Service
}

// InRerun reports whether the request with this seq came from the second execution.
func (o *Observed) InRerun(seq int64) bool { return o.Rerun != nil && seq > o.Rerun.After }

// Finished reports whether the last execution said that the work is done.
func (o *Observed) Finished() bool {
	return o.Exit.ExitCode == 0 || o.Rerun != nil && o.Rerun.Exit.ExitCode == 0
}

// LeadingToExit returns the requests that can have a part in Exit.
func (o *Observed) LeadingToExit() []journal.Entry {
	rerunFrom := slices.IndexFunc(o.Entries, func(e journal.Entry) bool { return o.InRerun(e.Seq) })
	if rerunFrom < 0 || o.Rerun.First.Killed {
		return o.Entries
	}
	return o.Entries[:rerunFrom]
}

// lastWord returns the requests of the execution that the verdict judges: the first, unless that was killed.
func (o *Observed) lastWord() []journal.Entry {
	if o.Rerun == nil || !o.Rerun.First.Killed {
		return o.LeadingToExit()
	}
	before := slices.IndexFunc(o.Entries, func(e journal.Entry) bool { return o.InRerun(e.Seq) })
	if before < 0 {
		return nil
	}
	return o.Entries[before:]
}

// Entry returns the run's request with the given seq, or nil.
func (o *Observed) Entry(seq int64) *journal.Entry {
	for i := range o.Entries {
		if o.Entries[i].Seq == seq {
			return &o.Entries[i]
		}
	}
	return nil
}

// Writes returns the write operations that were called, each once.
func (o *Observed) Writes() []*journal.Operation {
	var operations []*journal.Operation
	seen := map[string]bool{}
	for i := range o.Entries {
		op := o.Entries[i].Operation
		if op.Writes() && op.ID != "" && !seen[op.ID] {
			seen[op.ID] = true
			operations = append(operations, op)
		}
	}
	return operations
}
