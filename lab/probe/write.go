package probe

import (
	"net/http"
	"sync/atomic"
	"time"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/journal"
)

// A write is one of the command's that the server accepted in the clean run.
type write struct {
	*journal.Entry
	// occurrence is its place among the requests of its operation, from 1.
	occurrence, among int
	event             *event // nil unless it is a webhook's
	// next is the first write after it of another operation: one with a key if there is any.
	next      *write
	nextEvent *write
	// firstOfKind is the first write of its operation, or the first event of its type. It may be the write itself.
	firstOfKind *write

	cells      []*cell
	alone      measure
	isMeasured bool

	// slowest is the longest that the server has taken over it, in any run.
	slowest atomic.Int64
	// replays is set once the server has answered a repeat with a success that names what the first response did.
	replays atomic.Bool
}

func (w *write) isEvent() bool { return w.event != nil }
func (w *write) keyed() bool   { return !w.isEvent() && w.Operation.TakesKey() && w.Key != "" }
func (w *write) tagged() bool  { return isTag(w.IfMatch) }

// repeatable reports whether the server promises to run it once, however often it comes.
func (w *write) repeatable() bool { return w.keyed() || w.isEvent() }

func (w *write) createsOnly() bool { return w.Request.Get("If-None-Match") == "*" }

// promises reports whether any experiment fits it.
func (w *write) promises() bool { return w.repeatable() || w.tagged() || w.createsOnly() }

func isTag(ifMatch string) bool { return ifMatch != "" && ifMatch != "*" }

func (w *write) took() time.Duration { return time.Duration(w.slowest.Load()) }

// mayWorkLate reports whether the work of a write can be expected to go on after its response.
func (p *Probe) mayWorkLate(w *write) bool {
	return w.isEvent() || w.Status == http.StatusAccepted || p.hasService() || !p.baseline.Sees(w.Operation.ID)
}

// writesOf returns those of a clean run, in order.
func writesOf(clean *trial) (all []*write) {
	made := map[string]int{}
	for i := range clean.observed.Entries {
		e := &clean.observed.Entries[i]
		delivered := clean.eventAt(e.Seq)
		isRepeatedEvent := delivered == nil && e.KeyName != ""
		if !e.Operation.Proxied || clean.isOutgoing(e) || isRepeatedEvent {
			continue
		}
		made[e.Operation.ID]++
		if !e.Committed {
			continue
		}
		w := &write{Entry: e, occurrence: made[e.Operation.ID], event: delivered}
		w.slowest.Store(int64(e.Ended.Real.Sub(e.Started.Real)))
		all = append(all, w)
	}
	for i, w := range all {
		w.among = made[w.Operation.ID]
		w.next = nextOperation(w, all[i+1:])
		w.nextEvent = xslices.First(all[i+1:], (*write).isEvent)
		w.firstOfKind = xslices.First(all, w.isOfKind)
	}
	return all
}

func (w *write) isOfKind(other *write) bool {
	return w.Operation.ID == other.Operation.ID && w.event.typeName() == other.event.typeName()
}

func nextOperation(w *write, later []*write) *write {
	isOther := func(other *write) bool {
		return other.Operation.API == w.Operation.API && other.Operation.ID != w.Operation.ID && !other.isEvent()
	}
	return xslices.First(later, func(other *write) bool { return isOther(other) && other.keyed() }, isOther)
}

// operationsOf names those of some writes, each once.
func operationsOf(writes []*write, holds func(*write) bool) []string {
	return xslices.Distinct(xslices.Where(writes, holds), func(w *write) string { return w.Operation.ID })
}
