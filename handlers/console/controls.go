package console

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/sandbox"
)

func controlsScreen() screen { return controlsWith(url.Values{}) }

// controlsWith shows the forms as they were filled in.
func controlsWith(entered url.Values) screen {
	return screen{path: "controls", tab: "controls", title: "Controls", stale: time.Second, draw: func(f *frame) error {
		v := controlsView{
			frame: f, Entered: entered, Kinds: f.console.Sandboxes.Kinds(), Faults: f.Sandbox.Faults.List(),
			Deletable: f.Sandbox.ID != store.DefaultSandbox,
		}
		v.offer()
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

func (v *controlsView) offer() {
	kindsFor := func(op *journal.Operation) (kinds []string) {
		for _, row := range v.console.Sandboxes.KindsFor(op) {
			kinds = append(kinds, string(row.Kind))
		}
		return kinds
	}
	hasUpstream := v.console.Sandboxes.UserAPIs().HasUpstream()
	if hasUpstream {
		v.Usual = kindsFor(nil)
	}
	for _, op := range v.offered(v.Sandbox.Operations()) {
		kinds := kindsFor(op)
		v.Operations = append(v.Operations, offer{op.ID, strings.Join(kinds, " ")})
		if op.Proxied || !hasUpstream { // with an upstream, * is armed as on that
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
	if slices.ContainsFunc(f.console.Sandboxes.Kinds(), func(row fault.Row) bool { return row.Kind == kind && row.Everywhere }) {
		return "request"
	}
	return "write"
}

// control does what a form's "do" names, and goes to the address in its "back", or else to the controls. If it
// is refused, the controls say why and keep what was entered.
func (c *console) control(w http.ResponseWriter, r *http.Request) {
	f := c.newFrame(w, r)
	if err := f.findSandbox(); err != nil {
		f.fail(err)
		return
	}
	form, err := readForm(w, r)
	if err != nil {
		f.fail(err)
		return
	}
	if err := act(r.Context(), f.Sandbox, form); err != nil {
		f.refuseControl(err, form.Values)
		return
	}
	if form.text("do") == "delete" {
		goHome(w, r)
		return
	}
	redirect(w, r, ownPage(form.text("back"), f.Address))
}

// refuseControl shows the controls with the error, and with what was entered.
func (f *frame) refuseControl(err error, entered url.Values) {
	f.refuse(err)
	f.setAddress("/console/" + f.Sandbox.ID + "/controls")
	f.show(controlsWith(entered))
}

func act(ctx context.Context, sandbox *sandbox.Sandbox, form *form) error {
	switch form.text("do") {
	case "arm":
		return arm(sandbox, form)
	case "release":
		_, err := sandbox.Release(ctx, form.text("fault"))
		return err
	case "disarm":
		return sandbox.Disarm(ctx, form.text("fault"))
	case "advance":
		seconds := form.numberOrZero("seconds", 0)
		if form.err != nil {
			return form.err
		}
		return sandbox.Advance(time.Duration(seconds) * time.Second)
	case "clear":
		return sandbox.ClearJournal()
	case "reset":
		return sandbox.Reset(ctx)
	case "delete":
		return sandbox.Delete(ctx)
	}
	return refusal.Invalidf("do", "must be arm, release, disarm, advance, clear, reset or delete")
}

func arm(sandbox *sandbox.Sandbox, form *form) error {
	spec := fault.Spec{
		Operation: form.text("operation"), Kind: fault.Kind(form.text("kind")),
		Times: form.numberOrZero("times", 1), Skip: form.numberOrZero("skip", 0),
		Status: form.numberOrZero("status", 1), RetryAfter: form.number("retry_after", 0), Code: form.text("code"),
	}
	if spec.Operation == "" {
		spec.Operation = fault.EveryWrite
	}
	if ms := form.number("delay_ms", 0); ms != nil {
		spec.Delay = new(time.Duration(*ms) * time.Millisecond)
	}
	if form.err != nil {
		return form.err
	}
	_, err := sandbox.Arm(spec)
	return err
}
