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
		Running: e.Working, Outcome: Outcome(e.Outcome), Status: e.Status, Committed: e.Committed, Effects: each(e.Effects, showEffect),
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
		if earlier, repeated := headers[h.Name]; repeated {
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

func (s server) ListJournal(_ context.Context, r ListJournalRequestObject) (ListJournalResponseObject, error) {
	sandbox, err := s.sandboxes.Get(r.ID)
	if err != nil {
		return nil, err
	}
	p := r.Params
	page, err := sandbox.Entries(core.Query{Limit: p.Limit, Cursor: p.Cursor},
		journal.Filter{Operation: p.Operation, Key: p.Key, Outcome: journal.Outcome(p.Outcome), Fault: p.Fault, After: p.After})
	if err != nil {
		return nil, err
	}
	return ListJournal200JSONResponse{Items: each(page.Items, showEntry), NextCursor: page.NextCursor}, nil
}

func (s server) ClearJournal(_ context.Context, r ClearJournalRequestObject) (ClearJournalResponseObject, error) {
	sandbox, err := s.sandboxes.Get(r.ID)
	if err != nil {
		return nil, err
	}
	return ClearJournal204Response{}, sandbox.ClearJournal()
}

func (s server) GetVerdict(_ context.Context, r GetVerdictRequestObject) (GetVerdictResponseObject, error) {
	sandbox, err := s.sandboxes.Get(r.ID)
	if err != nil {
		return nil, err
	}
	ignores, err := s.sandboxes.ParseIgnores(r.Params.Ignore)
	if err != nil {
		return nil, refusal.Invalidf("ignore", "%v", err)
	}
	judged, err := sandbox.Verdict(ignores...)
	return GetVerdict200JSONResponse(judged), err
}

func (s server) GetContract(_ context.Context, r GetContractRequestObject) (GetContractResponseObject, error) {
	sandbox, err := s.sandboxes.Get(r.ID)
	if err != nil {
		return nil, err
	}
	return GetContract200JSONResponse(sandbox.Contract()), nil
}

func (s server) ListKeys(_ context.Context, r ListKeysRequestObject) (ListKeysResponseObject, error) {
	sandbox, err := s.sandboxes.Get(r.ID)
	if err != nil {
		return nil, err
	}
	page, err := sandbox.Keys(core.Query{Limit: r.Params.Limit, Cursor: r.Params.Cursor}, r.Params.Key)
	if err != nil {
		return nil, err
	}
	return ListKeys200JSONResponse{Items: each(page.Items, showKey), NextCursor: page.NextCursor}, nil
}

func (s server) ListOutbox(_ context.Context, r ListOutboxRequestObject) (ListOutboxResponseObject, error) {
	sandbox, err := s.sandboxes.Get(r.ID)
	if err != nil {
		return nil, err
	}
	page, err := sandbox.Outbox(core.Query{Limit: r.Params.Limit, Cursor: r.Params.Cursor},
		outbox.Filter{Type: outbox.Type(r.Params.Type), Operation: r.Params.Operation})
	if err != nil {
		return nil, err
	}
	return ListOutbox200JSONResponse{Items: page.Items, NextCursor: page.NextCursor}, nil
}
