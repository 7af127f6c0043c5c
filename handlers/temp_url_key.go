package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/storage"
)

func (server) GetTempURLKey(ctx context.Context, _ GetTempURLKeyRequestObject) (GetTempURLKeyResponseObject, error) {
	v, err := storage.TempURLKey(tx(ctx))
	return (*GetTempURLKey200JSONResponse)(v), err
}

func (server) RotateTempURLKey(ctx context.Context, _ RotateTempURLKeyRequestObject) (RotateTempURLKeyResponseObject, error) {
	v, err := storage.RotateTempURLKey(tx(ctx))
	return (*RotateTempURLKey200JSONResponse)(v), err
}
