package admin

import (
	"bytes"
	"context"
)

func (s server) ExportState(_ context.Context, r ExportStateRequestObject) (ExportStateResponseObject, error) {
	sandbox, err := s.sandboxes.Get(r.ID)
	if err != nil {
		return nil, err
	}
	text, err := sandbox.Export()
	if err != nil {
		return nil, err
	}
	return ExportState200ApplicationResponse{
		Body: bytes.NewReader(text), ContentType: "application/json", ContentLength: int64(len(text)),
	}, nil
}

func (s server) ImportState(ctx context.Context, r ImportStateRequestObject) (ImportStateResponseObject, error) {
	sandbox, err := s.sandboxes.Get(r.ID)
	if err != nil {
		return nil, err
	}
	if err := sandbox.Import(ctx, bodyOf(ctx)); err != nil {
		return nil, err
	}
	return ImportState200JSONResponse{SandboxJSONResponse(showSandbox(ctx, sandbox))}, nil
}
