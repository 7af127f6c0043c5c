package console

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/resources/db/store"
)

// controlsScreen shows the forms as they were filled in.
func controlsScreen(entered url.Values) screen {
	return screen{path: "controls", tab: "controls", title: "Controls", stale: time.Second, draw: func(f *frame) error {
		v := controlsView{
			frame: f, Entered: entered, Kinds: f.console.Sandboxes.Kinds(), Faults: f.Sandbox.Faults.List(),
			Deletable: f.Sandbox.ID != store.DefaultSandbox,
		}
		v.fillOffers()
		return render(f, "controls.html", v)
	}}
}

type controlsView struct {
	*frame
	Entered    url.Values
	Kinds      []fault.Row
	Faults     []fault.Fault
	Operations []offer
	// Usual are the kinds that the form shows until it has one of those operations.
	Usual     []string
	Deletable bool
}

// An offer is an operation, and the kinds of fault that can hit it with spaces between.
type offer struct{ ID, Kinds string }

// fillOffers sets Operations and Usual.
func (v *controlsView) fillOffers() {
	kindsFor := func(op *journal.Operation) (kinds []string) {
		for _, row := range v.console.Sandboxes.KindsFor(op) {
			kinds = append(kinds, string(row.Kind))
		}
		return kinds
	}
	if v.HasUpstream() {
		v.Usual = kindsFor(nil)
	}
	for _, op := range v.offered(v.Sandbox.Operations()) {
		kinds := kindsFor(op)
		v.Operations = append(v.Operations, offer{op.ID, strings.Join(kinds, " ")})
		if op.Proxied || !v.HasUpstream() { // with an upstream, * is armed as on that
			v.Usual = append(v.Usual, kinds...)
		}
	}
	slices.Sort(v.Usual)
	v.Usual = slices.Compact(v.Usual)
}

// IsUsual reports whether the kind is among them.
func (v controlsView) IsUsual(kind fault.Kind) bool { return slices.Contains(v.Usual, string(kind)) }

// Settings names the fields of the form that a kind takes, beyond those that all take.
func (controlsView) Settings(kind fault.Row) string { return strings.Join(kind.Settings(), " ") }

// Every is what the operation * stands for in a fault of the kind.
func (f *frame) Every(kind fault.Kind) string {
	hitsReads := func(row fault.Row) bool { return row.Kind == kind && row.Everywhere }
	if slices.ContainsFunc(f.console.Sandboxes.Kinds(), hitsReads) {
		return "request"
	}
	return "write"
}
