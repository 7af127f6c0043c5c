package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/network"
)

func (server) ListNetworks(ctx context.Context, r ListNetworksRequestObject) (ListNetworksResponseObject, error) {
	return listed[ListNetworks200JSONResponse](network.Networks.List(tx(ctx), core.Query(r.Params)))
}

func (server) CreateNetwork(ctx context.Context, r CreateNetworkRequestObject) (CreateNetworkResponseObject, error) {
	return accepted[CreateNetwork202JSONResponse](network.CreateNetwork(tx(ctx), r.Body))
}

func (server) GetNetwork(ctx context.Context, r GetNetworkRequestObject) (GetNetworkResponseObject, error) {
	v, err := network.Networks.Get(tx(ctx), r.ID)
	return (*GetNetwork200JSONResponse)(v), err
}

func (server) UpdateNetwork(ctx context.Context, r UpdateNetworkRequestObject) (UpdateNetworkResponseObject, error) {
	v, err := network.Networks.Patch(tx(ctx), r.ID, *r.Body)
	return (*UpdateNetwork200JSONResponse)(v), err
}

func (server) DeleteNetwork(ctx context.Context, r DeleteNetworkRequestObject) (DeleteNetworkResponseObject, error) {
	return accepted[DeleteNetwork202JSONResponse](network.Networks.Delete(tx(ctx), r.ID))
}
