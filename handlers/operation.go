package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/core"
)

func (server) ListOperations(ctx context.Context, r ListOperationsRequestObject) (ListOperationsResponseObject, error) {
	q := core.Query{Limit: r.Params.Limit, Cursor: r.Params.Cursor, Status: r.Params.Status}
	return listed[ListOperations200JSONResponse](tx(ctx).Operations(q))
}

func (server) GetOperation(ctx context.Context, r GetOperationRequestObject) (GetOperationResponseObject, error) {
	v, err := tx(ctx).Operation(r.ID)
	return (*GetOperation200JSONResponse)(v), err
}
