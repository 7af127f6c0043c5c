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

func (server) ListFaults(ctx context.Context, _ ListFaultsRequestObject) (ListFaultsResponseObject, error) {
	return ListFaults200JSONResponse{Items: each(sandboxOf(ctx).Faults.List(), showFault)}, nil
}

func (server) CreateFault(ctx context.Context, r CreateFaultRequestObject) (CreateFaultResponseObject, error) {
	in := r.Body
	armed, err := sandboxOf(ctx).Arm(fault.Spec{
		Operation: in.Operation, Kind: fault.Kind(in.Kind), Times: in.Times, Skip: in.Skip,
		Status: in.Status, RetryAfter: in.RetryAfter, Delay: milliseconds(in.DelayMs), Code: in.Code,
	})
	return CreateFault201JSONResponse{FaultJSONResponse(showFault(armed))}, err
}

func (server) GetFault(ctx context.Context, r GetFaultRequestObject) (GetFaultResponseObject, error) {
	ctx, cancel := context.WithTimeout(ctx, longestWait)
	defer cancel()
	found, err := sandboxOf(ctx).Faults.Await(ctx, r.FaultID, r.Params.WaitForHits)
	if errors.Is(err, context.DeadlineExceeded) {
		err = nil
	}
	return GetFault200JSONResponse{FaultJSONResponse(showFault(found))}, sandbox.FaultError(err)
}

func (server) DeleteFault(ctx context.Context, r DeleteFaultRequestObject) (DeleteFaultResponseObject, error) {
	return DeleteFault204Response{}, sandboxOf(ctx).Disarm(ctx, r.FaultID)
}

func (server) ReleaseFault(ctx context.Context, r ReleaseFaultRequestObject) (ReleaseFaultResponseObject, error) {
	released, err := sandboxOf(ctx).Release(ctx, r.FaultID)
	return ReleaseFault200JSONResponse{FaultJSONResponse(showFault(released))}, err
}

func (s server) GetFaultChoices(context.Context, GetFaultChoicesRequestObject) (GetFaultChoicesResponseObject, error) {
	return GetFaultChoices200JSONResponse{
		Operations: each(s.sandboxes.Operations(), func(op *journal.Operation) string { return op.ID }),
		Kinds:      each(s.sandboxes.Kinds(), func(row fault.Row) string { return string(row.Kind) }),
	}, nil
}
