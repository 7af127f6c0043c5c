package sandbox

import (
	"context"
	"errors"
	"slices"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/proxy"
	"github.com/onceplane/onceplane/lab/userapi"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/fault"
)

// Arm adds a fault on an operation of any API. One of the user's may also be given by a method and a path.
func (s *Sandbox) Arm(spec fault.Spec) (fault.Fault, error) {
	meant, err := s.operationMeant(spec.Operation)
	if err != nil {
		return fault.Fault{}, err
	}
	if meant != spec.Operation {
		spec.Alias = spec.Operation // a client may call a path outside the upstream's base
		spec.Operation = meant
	}
	if s.Manager.mayBeUpstreams(spec.Operation) {
		return s.armOnUpstream(spec)
	}
	armed, err := s.Faults.Arm(spec, s.Manager.Kinds(), s.Manager.operationsFor(spec.Operation))
	return armed, FaultError(err)
}

// Release lets the requests that a fault holds go on, and returns when they have run.
func (s *Sandbox) Release(ctx context.Context, faultID string) (fault.Fault, error) {
	released, err := s.Faults.Release(ctx, faultID)
	return released, FaultError(err)
}

// Disarm removes a fault, and releases what it holds.
func (s *Sandbox) Disarm(ctx context.Context, faultID string) error {
	return FaultError(s.Faults.Remove(ctx, faultID))
}

// FaultError turns an error of a [fault.Table] into the [*refusal.Error] that a client is told.
func FaultError(err error) error {
	if invalid, ok := errors.AsType[*fault.InvalidError](err); ok {
		return refusal.Invalidf(invalid.Field, "%s", invalid.Message)
	}
	switch {
	case errors.Is(err, fault.ErrNotFound):
		return refusal.NotFound.Errorf("The sandbox has no fault with this id. A reset removes all faults.")
	case errors.Is(err, fault.ErrTooMany):
		return refusal.QuotaExceeded.Errorf("The fault was not armed: %v.", err)
	case errors.Is(err, fault.ErrTooManyHeld), errors.Is(err, fault.ErrEnded), errors.Is(err, context.Canceled):
		return refusal.Unavailable.Errorf("The request was not run: %v.", err)
	}
	return err
}

// KindsFor returns the faults that can hit an operation. With nil it is one of an upstream that is not known yet.
func (m *Manager) KindsFor(op *journal.Operation) []fault.Row {
	rows := m.Kinds()
	if op == nil || op.Proxied {
		rows = proxy.Faults()
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row fault.Row) bool {
		if op == nil {
			return row.Kind == fault.NewFields // it needs a spec
		}
		return !row.AppliesTo(op)
	})
}

func (s *Sandbox) armOnUpstream(spec fault.Spec) (fault.Fault, error) {
	is := func(row fault.Row) bool { return row.Kind == spec.Kind }
	if slices.ContainsFunc(s.Manager.Kinds(), is) && !slices.ContainsFunc(proxy.Faults(), is) {
		return fault.Fault{}, refusal.Invalidf("kind",
			"%s needs the inside of a server, so it cannot hit an upstream", spec.Kind)
	}
	armed, err := userapi.ArmUpstream(s.Wire, spec, s.operationsWith(spec.Operation))
	return armed, FaultError(err)
}
