package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/compute"
	"github.com/onceplane/onceplane/resources/core"
)

func (server) ListKeyPairs(ctx context.Context, r ListKeyPairsRequestObject) (ListKeyPairsResponseObject, error) {
	return listed[ListKeyPairs200JSONResponse](compute.KeyPairs.List(tx(ctx), core.Query(r.Params)))
}

func (server) CreateKeyPair(ctx context.Context, r CreateKeyPairRequestObject) (CreateKeyPairResponseObject, error) {
	v, err := compute.CreateKeyPair(tx(ctx), r.Body)
	return (*CreateKeyPair201JSONResponse)(v), err
}

func (server) GetKeyPair(ctx context.Context, r GetKeyPairRequestObject) (GetKeyPairResponseObject, error) {
	v, err := compute.KeyPairs.Get(tx(ctx), r.ID)
	return (*GetKeyPair200JSONResponse)(v), err
}

func (server) DeleteKeyPair(ctx context.Context, r DeleteKeyPairRequestObject) (DeleteKeyPairResponseObject, error) {
	return DeleteKeyPair204Response{}, compute.KeyPairs.Delete(tx(ctx), r.ID)
}
