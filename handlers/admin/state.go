package admin

import (
	"context"
	"net/http"
	"strconv"
)

// A stateResponse is sent as it is, since encoding it again would undo its layout.
type stateResponse []byte

func (text stateResponse) VisitExportStateResponse(w http.ResponseWriter) error {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(text)))
	_, err := w.Write(text)
	return err
}

func (s server) ExportState(_ context.Context, r ExportStateRequestObject) (ExportStateResponseObject, error) {
	sandbox, err := s.lab.Sandbox(r.ID)
	if err != nil {
		return nil, err
	}
	text, err := sandbox.Export()
	return stateResponse(text), err
}

func (s server) ImportState(ctx context.Context, r ImportStateRequestObject) (ImportStateResponseObject, error) {
	sandbox, err := s.lab.Sandbox(r.ID)
	if err != nil {
		return nil, err
	}
	if err := sandbox.Import(ctx, bodyOf(ctx)); err != nil {
		return nil, err
	}
	return ImportState200JSONResponse{SandboxJSONResponse(showSandbox(ctx, sandbox))}, nil
}
