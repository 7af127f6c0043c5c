package run

import (
	"cmp"
	"context"
	"net"
	"slices"
	"time"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/userapi"
)

// This file waits for the work that goes on after the command has exited.

const (
	defaultSettle = 5 * time.Second
	// A program may poll or send heartbeats for ever. So reads alone keep a run going for only so many times
	// --settle, and writes for so long on top of it.
	settlesForReads = 3
	longestLateWork = time.Minute
)

// SettleTime is --settle, or its default.
func (o *Options) SettleTime() time.Duration { return cmp.Or(o.Settle, defaultSettle) }

// MayWorkLate reports whether requests can come from a program that outlives the command.
func (o *Options) MayWorkLate() bool { return o.Service.Given() || o.Settle > 0 || o.SharesPort() }

// SharesPort reports whether one run after another has the same port for an API, and the client may outlive them all.
func (o *Options) SharesPort() bool {
	isFixed := func(api userapi.Description) bool {
		_, port, _ := net.SplitHostPort(cmp.Or(api.Addr, o.Addr))
		return api.Given() && port != "" && port != "0"
	}
	return !o.Service.Given() && (isFixed(o.API) || slices.ContainsFunc(o.APIs, isFixed))
}

// AwaitQuiet returns once isDone holds of the journal, or nothing has come for --settle. IsDone may be nil.
func (w *Workspace) AwaitQuiet(ctx context.Context, isDone func([]journal.Entry) bool) {
	const pause = 10 * time.Millisecond
	from := time.Now()
	for {
		record := w.Wire().Journal.Snapshot()
		if record.Missed != "" || isDone != nil && isDone(record.Entries) {
			return
		}
		left := time.Until(quietAt(record.Entries, from, w.runner.options.SettleTime()))
		if left <= 0 || w.Service.hasDied() || !sleep(ctx, pause) {
			return
		}
		select {
		case <-w.Wire().Journal.Changed(record.Revision):
		case <-time.After(min(left, 25*pause)):
		}
	}
}

// quietAt is when a wait that began at from is over, unless another request comes.
func quietAt(entries []journal.Entry, from time.Time, settle time.Duration) time.Time {
	var lastWrite, lastRead time.Duration // since from
	for i := range entries {
		e := &entries[i]
		busy := time.Since(from)
		if !e.Ended.IsZero() {
			busy = e.Ended.Real.Sub(from) + e.RetryAfter
		}
		if e.Operation.Writes() || e.Fault != "" {
			lastWrite = max(lastWrite, busy)
		} else {
			lastRead = max(lastRead, busy)
		}
	}
	afterReads := min(lastRead+settle, lastWrite+settlesForReads*settle)
	return from.Add(min(max(lastWrite+settle, afterReads), settle+longestLateWork))
}
