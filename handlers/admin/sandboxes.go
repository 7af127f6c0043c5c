package admin

import (
	"context"
	"math"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/sandbox"
)

func showSandbox(ctx context.Context, s *sandbox.Sandbox) Sandbox {
	shown := Sandbox{
		ID: s.ID, Name: s.Name, ProjectID: s.Project, Token: s.Token, Env: s.Env(gateway.VisitFrom(ctx).BaseURL),
		OperationDelayMs: s.OperationDelay.Milliseconds(), Frozen: s.Frozen, Quotas: Quotas{}, CreatedAt: s.CreatedAt,
	}
	if s.Limits.Quotas != nil {
		shown.Quotas = s.Limits.Quotas
	}
	if s.Limits.PerSecond > 0 {
		shown.RateLimit = &RateLimit{PerSecond: s.Limits.PerSecond, Burst: s.Limits.Burst}
	}
	return shown
}

func milliseconds(ms *int64) *time.Duration {
	if ms == nil {
		return nil
	}
	return new(time.Duration(*ms) * time.Millisecond)
}

func (s server) ListSandboxes(ctx context.Context, r ListSandboxesRequestObject) (ListSandboxesResponseObject, error) {
	page, err := s.sandboxes.List(core.Query{Limit: r.Params.Limit, Cursor: r.Params.Cursor}, core.OldestFirst, "")
	if err != nil {
		return nil, err
	}
	items := each(page.Items, func(sandbox *sandbox.Sandbox) Sandbox { return showSandbox(ctx, sandbox) })
	return ListSandboxes200JSONResponse{Items: items, NextCursor: page.NextCursor}, nil
}

func (s server) CreateSandbox(ctx context.Context, r CreateSandboxRequestObject) (CreateSandboxResponseObject, error) {
	given := struct {
		Frozen bool `json:"frozen"`
	}{true} // in a copy, false differs from absent
	if err := json.Unmarshal(bodyOf(ctx), &given); err != nil {
		return nil, err
	}
	settings := sandbox.Settings{
		Name: r.Body.Name, From: r.Body.From, OperationDelay: milliseconds(r.Body.OperationDelayMs),
		Frozen: r.Body.Frozen, Running: !given.Frozen, Limits: store.Limits{Quotas: r.Body.Quotas},
	}
	limit := r.Body.RateLimit
	if limit != nil {
		settings.Limits.PerSecond = limit.PerSecond
		settings.Limits.Burst = limit.Burst
	}
	if err := s.awaitRoomToCopy(ctx, settings.From); err != nil {
		return nil, err
	}
	sandbox, err := s.sandboxes.Create(settings)
	if err != nil {
		return nil, err
	}
	return CreateSandbox201JSONResponse{SandboxJSONResponse(showSandbox(ctx, sandbox))}, nil
}

func (server) GetSandbox(ctx context.Context, _ GetSandboxRequestObject) (GetSandboxResponseObject, error) {
	return GetSandbox200JSONResponse{SandboxJSONResponse(showSandbox(ctx, sandboxOf(ctx)))}, nil
}

func (server) DeleteSandbox(ctx context.Context, _ DeleteSandboxRequestObject) (DeleteSandboxResponseObject, error) {
	return DeleteSandbox204Response{}, sandboxOf(ctx).Delete(context.WithoutCancel(ctx))
}

func (server) ResetSandbox(ctx context.Context, _ ResetSandboxRequestObject) (ResetSandboxResponseObject, error) {
	sandbox := sandboxOf(ctx)
	err := sandbox.Reset(context.WithoutCancel(ctx))
	return ResetSandbox200JSONResponse{SandboxJSONResponse(showSandbox(ctx, sandbox))}, err
}

func (server) GetClock(ctx context.Context, _ GetClockRequestObject) (GetClockResponseObject, error) {
	sandbox := sandboxOf(ctx)
	return GetClock200JSONResponse{ClockJSONResponse{Now: sandbox.Now(), Frozen: sandbox.Frozen}}, nil
}

func (server) AdvanceClock(ctx context.Context, r AdvanceClockRequestObject) (AdvanceClockResponseObject, error) {
	sandbox := sandboxOf(ctx)
	// The clock keeps microseconds, and 0.1 is not quite that many as a float.
	if err := sandbox.Advance(time.Duration(math.Round(r.Body.Seconds*1e6)) * time.Microsecond); err != nil {
		return nil, err
	}
	return AdvanceClock200JSONResponse{ClockJSONResponse{Now: sandbox.Now(), Frozen: sandbox.Frozen}}, nil
}
