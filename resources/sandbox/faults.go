package sandbox

import (
	"context"
	"errors"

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
	if s.manager.mayBeUpstreams(spec.Operation) {
		return s.armOnUpstream(spec)
	}
	armed, err := s.Faults.Arm(spec, s.manager.Kinds(), s.manager.operationsFor(spec.Operation))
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
