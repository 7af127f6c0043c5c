package admin

import (
	"context"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/outbox"
	"github.com/onceplane/onceplane/resources/sandbox"
)

func showEntry(e journal.Entry) Entry {
	shown := Entry{
		Seq: e.Seq, RequestID: e.RequestID, API: e.Operation.API, Operation: e.Operation.ID, Principal: e.Principal,
		Method: e.Method, Path: e.Path, Query: e.Query, Key: e.Key, Fingerprint: e.Fingerprint,
		StartedAt: e.Started.Real.UTC(), EndedAt: e.Ended.Real.UTC(), ClockAt: e.Started.Clock,
		Running: e.Working, Outcome: Outcome(e.Outcome), Status: e.Status,
		Committed: e.Committed, Effects: each(e.Effects, showEffect),
		Fault: e.Fault, FaultID: e.FaultID, ConnectionReused: e.ConnectionReused,
		Request: showCapture(e.Request), Response: showCapture(e.Response),
	}
	if e.Delivery != "" {
		shown.Sent = &Sent{Delivery: SentDelivery(e.Delivery), Status: e.SentStatus}
	}
	return shown
}

func showEffect(e journal.Effect) Effect { return Effect{Kind: string(e.Kind), Noun: e.Noun, ID: e.ID} }

func showCapture(c journal.Capture) Capture {
	headers := map[string]string{}
	for _, h := range c.Headers {
		earlier, repeated := headers[h.Name]
		if repeated {
			h.Value = earlier + ", " + h.Value
		}
		headers[h.Name] = h.Value
	}
	return Capture{Headers: headers, Body: string(c.Body), Size: c.Size}
}

func showKey(k sandbox.Key) Key {
	return Key{
		Key: k.Key, Scope: k.Scope, Request: k.Request, Fingerprint: k.Fingerprint, State: KeyState(k.State),
		Status: k.Status, Body: k.Body, CreatedAt: k.CreatedAt, BlockedUntil: k.BlockedUntil, ExpiresAt: k.ExpiresAt,
	}
}

func (server) ListJournal(ctx context.Context, r ListJournalRequestObject) (ListJournalResponseObject, error) {
	p := r.Params
	filter := journal.Filter{
		Operation: p.Operation, Key: p.Key, Outcome: journal.Outcome(p.Outcome), Fault: p.Fault, After: p.After,
	}
	page, err := sandboxOf(ctx).Entries(core.Query{Limit: p.Limit, Cursor: p.Cursor}, filter)
	if err != nil {
		return nil, err
	}
	return ListJournal200JSONResponse{Items: each(page.Items, showEntry), NextCursor: page.NextCursor}, nil
}

func (server) ClearJournal(ctx context.Context, _ ClearJournalRequestObject) (ClearJournalResponseObject, error) {
	return ClearJournal204Response{}, sandboxOf(ctx).ClearJournal()
}

func (s server) GetVerdict(ctx context.Context, r GetVerdictRequestObject) (GetVerdictResponseObject, error) {
	ignores, err := s.sandboxes.ParseIgnores(r.Params.Ignore)
	if err != nil {
		return nil, refusal.Invalidf("ignore", "%v", err)
	}
	judged, err := sandboxOf(ctx).Verdict(ignores...)
	return GetVerdict200JSONResponse(judged), err
}

func (server) GetContract(ctx context.Context, _ GetContractRequestObject) (GetContractResponseObject, error) {
	return GetContract200JSONResponse(sandboxOf(ctx).Contract()), nil
}

func (server) ListKeys(ctx context.Context, r ListKeysRequestObject) (ListKeysResponseObject, error) {
	q := core.Query{Limit: r.Params.Limit, Cursor: r.Params.Cursor}
	page, err := sandboxOf(ctx).Keys(q, core.OldestFirst, r.Params.Key)
	if err != nil {
		return nil, err
	}
	return ListKeys200JSONResponse{Items: each(page.Items, showKey), NextCursor: page.NextCursor}, nil
}

func (server) ListOutbox(ctx context.Context, r ListOutboxRequestObject) (ListOutboxResponseObject, error) {
	q := core.Query{Limit: r.Params.Limit, Cursor: r.Params.Cursor}
	filter := outbox.Filter{Type: outbox.Type(r.Params.Type), Operation: r.Params.Operation}
	page, err := sandboxOf(ctx).Outbox(q, core.OldestFirst, filter)
	if err != nil {
		return nil, err
	}
	return ListOutbox200JSONResponse{Items: page.Items, NextCursor: page.NextCursor}, nil
}
