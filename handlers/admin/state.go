package admin

import (
	"bytes"
	"context"
)

func (s server) ExportState(ctx context.Context, r ExportStateRequestObject) (ExportStateResponseObject, error) {
	sandbox, err := s.sandboxes.Get(r.ID)
	if err != nil {
		return nil, err
	}
	if err := sandbox.AwaitRoomForState(ctx); err != nil {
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

// awaitRoomToCopy leaves it to Create to refuse a source that does not exist.
func (s server) awaitRoomToCopy(ctx context.Context, from string) error {
	if from == "" {
		return nil
	}
	if source, err := s.sandboxes.Get(from); err == nil {
		return source.AwaitRoomForState(ctx)
	}
	return nil
}
