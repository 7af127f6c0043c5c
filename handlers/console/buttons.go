package console

import (
	"cmp"
	"context"
	"net/url"
	"time"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/resources/sandbox"
)

// This file does what the forms of the controls ask for.

// control does what a form's "do" names, and goes to the address in its "back", or else to the controls. If it
// is refused, the controls say why and keep what was entered.
func control(f *frame) error {
	form, err := readForm(f.w, f.r)
	if err != nil {
		return err
	}
	if err := act(f.r.Context(), f.Sandbox, form); err != nil {
		return f.refuseControl(err, form.Values)
	}
	if form.text("do") == "delete" {
		return f.redirect("/")
	}
	return f.redirect(ownPage(form.text("back"), f.Address))
}

// refuseControl shows the controls with the error, and with what was entered.
func (f *frame) refuseControl(err error, entered url.Values) error {
	f.refuse(err)
	f.setAddress("/console/" + f.Sandbox.ID + "/controls")
	if err := f.findSandbox(); err != nil { // again, since what was refused may have taken long
		return err
	}
	return controlsScreen(entered).show(f)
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
		Operation: cmp.Or(form.text("operation"), fault.EveryWrite), Kind: fault.Kind(form.text("kind")),
		Times: form.numberOrZero("times", 1), Skip: form.numberOrZero("skip", 0),
		Status: form.numberOrZero("status", 1), RetryAfter: form.number("retry_after", 0), Code: form.text("code"),
	}
	ms := form.number("delay_ms", 0)
	if ms != nil {
		spec.Delay = new(time.Duration(*ms) * time.Millisecond)
	}
	if form.err != nil {
		return form.err
	}
	_, err := sandbox.Arm(spec)
	return err
}
