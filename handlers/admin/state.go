package admin

import (
	"bytes"
	"context"
)

func (server) ExportState(ctx context.Context, _ ExportStateRequestObject) (ExportStateResponseObject, error) {
	sandbox := sandboxOf(ctx)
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

func (server) ImportState(ctx context.Context, _ ImportStateRequestObject) (ImportStateResponseObject, error) {
	sandbox := sandboxOf(ctx)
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
