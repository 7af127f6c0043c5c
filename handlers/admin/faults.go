package admin

import (
	"context"
	"errors"
	"time"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/resources/sandbox"
)

// longestWait bounds wait_for_hits.
const longestWait = 30 * time.Second

func showFault(f fault.Fault) Fault {
	shown := Fault{
		ID: f.ID, Operation: f.Operation, Kind: string(f.Kind), Times: f.Times, Skip: f.Skip,
		Status: f.Status, RetryAfter: f.RetryAfter, Code: f.Code, Hits: f.Hits, Held: f.Held,
	}
	if f.Delay != nil {
		shown.DelayMs = new(f.Delay.Milliseconds())
	}
	return shown
}

func (s server) ListFaults(_ context.Context, r ListFaultsRequestObject) (ListFaultsResponseObject, error) {
	sandbox, err := s.sandboxes.Get(r.ID)
	if err != nil {
		return nil, err
	}
	return ListFaults200JSONResponse{Items: each(sandbox.Faults.List(), showFault)}, nil
}

func (s server) CreateFault(_ context.Context, r CreateFaultRequestObject) (CreateFaultResponseObject, error) {
	sandbox, err := s.sandboxes.Get(r.ID)
	if err != nil {
		return nil, err
	}
	in := r.Body
	armed, err := sandbox.Arm(fault.Spec{
		Operation: in.Operation, Kind: fault.Kind(in.Kind), Times: in.Times, Skip: in.Skip,
		Status: in.Status, RetryAfter: in.RetryAfter, Delay: milliseconds(in.DelayMs), Code: in.Code,
	})
	return CreateFault201JSONResponse{FaultJSONResponse(showFault(armed))}, err
}

func (s server) GetFault(ctx context.Context, r GetFaultRequestObject) (GetFaultResponseObject, error) {
	box, err := s.sandboxes.Get(r.ID)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, longestWait)
	defer cancel()
	found, err := box.Faults.Await(ctx, r.FaultID, r.Params.WaitForHits)
	if errors.Is(err, context.DeadlineExceeded) {
		err = nil
	}
	return GetFault200JSONResponse{FaultJSONResponse(showFault(found))}, sandbox.FaultError(err)
}

func (s server) DeleteFault(ctx context.Context, r DeleteFaultRequestObject) (DeleteFaultResponseObject, error) {
	sandbox, err := s.sandboxes.Get(r.ID)
	if err != nil {
		return nil, err
	}
	return DeleteFault204Response{}, sandbox.Disarm(ctx, r.FaultID)
}

func (s server) ReleaseFault(ctx context.Context, r ReleaseFaultRequestObject) (ReleaseFaultResponseObject, error) {
	sandbox, err := s.sandboxes.Get(r.ID)
	if err != nil {
		return nil, err
	}
	released, err := sandbox.Release(ctx, r.FaultID)
	return ReleaseFault200JSONResponse{FaultJSONResponse(showFault(released))}, err
}

func (s server) GetFaultChoices(_ context.Context, r GetFaultChoicesRequestObject) (GetFaultChoicesResponseObject, error) {
	if _, err := s.sandboxes.Get(r.ID); err != nil {
		return nil, err
	}
	return GetFaultChoices200JSONResponse{
		Operations: each(s.sandboxes.Operations(), func(op *journal.Operation) string { return op.ID }),
		Kinds:      each(s.sandboxes.Kinds(), func(row fault.Row) string { return string(row.Kind) }),
	}, nil
}
