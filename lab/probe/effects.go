package probe

import (
	"github.com/onceplane/onceplane/lab/evidence"
)

// effects compare what happened in a window with what one request does.
type effects struct{ observed, outgoing evidence.Comparison }

// atLeast returns the source that shows so much of the work, and what it shows. The source is "" if none does.
func (e effects) atLeast(extent evidence.Extent) (source, evidence.Comparison) {
	switch {
	case e.outgoing.Extent >= extent:
		return outgoingWrites, e.outgoing
	case e.observed.Extent >= extent:
		return theObserver, e.observed
	}
	return "", evidence.Comparison{}
}

// areAbsent reports whether one request's work can be seen, and none of it was done.
func (e effects) areAbsent() bool {
	return max(e.observed.Extent, e.outgoing.Extent) == evidence.Nothing
}

// shortfall is a sentence on what is missing, or "".
func (e effects) shortfall() string {
	switch {
	case e.outgoing.IsShort():
		return e.outgoing.Why
	case e.observed.IsShort():
		return e.observed.Why
	}
	return ""
}
