package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/iam"
)

func (server) ListAPITokens(ctx context.Context, r ListAPITokensRequestObject) (ListAPITokensResponseObject, error) {
	return listed[ListAPITokens200JSONResponse](iam.APITokens.List(tx(ctx), core.Query(r.Params)))
}

func (server) CreateAPIToken(ctx context.Context, r CreateAPITokenRequestObject) (CreateAPITokenResponseObject, error) {
	v, err := iam.CreateAPIToken(tx(ctx), r.Body)
	return (*CreateAPIToken201JSONResponse)(v), err
}

func (server) GetAPIToken(ctx context.Context, r GetAPITokenRequestObject) (GetAPITokenResponseObject, error) {
	v, err := iam.APITokens.Get(tx(ctx), r.ID)
	return (*GetAPIToken200JSONResponse)(v), err
}

func (server) DeleteAPIToken(ctx context.Context, r DeleteAPITokenRequestObject) (DeleteAPITokenResponseObject, error) {
	return DeleteAPIToken204Response{}, iam.APITokens.Delete(tx(ctx), r.ID)
}
