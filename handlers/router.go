package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/network"
)

func (server) ListRouters(ctx context.Context, r ListRoutersRequestObject) (ListRoutersResponseObject, error) {
	return listed[ListRouters200JSONResponse](network.Routers.List(tx(ctx), core.Query(r.Params)))
}

func (server) CreateRouter(ctx context.Context, r CreateRouterRequestObject) (CreateRouterResponseObject, error) {
	return accepted[CreateRouter202JSONResponse](network.CreateRouter(tx(ctx), r.Body))
}

func (server) GetRouter(ctx context.Context, r GetRouterRequestObject) (GetRouterResponseObject, error) {
	v, err := network.Routers.Get(tx(ctx), r.ID)
	return (*GetRouter200JSONResponse)(v), err
}

func (server) UpdateRouter(ctx context.Context, r UpdateRouterRequestObject) (UpdateRouterResponseObject, error) {
	v, err := network.Routers.Patch(tx(ctx), r.ID, *r.Body)
	return (*UpdateRouter200JSONResponse)(v), err
}

func (server) DeleteRouter(ctx context.Context, r DeleteRouterRequestObject) (DeleteRouterResponseObject, error) {
	return accepted[DeleteRouter202JSONResponse](network.Routers.Delete(tx(ctx), r.ID))
}

func (server) AddRouterSubnet(ctx context.Context, r AddRouterSubnetRequestObject) (AddRouterSubnetResponseObject, error) {
	return accepted[AddRouterSubnet202JSONResponse](network.AddSubnet(tx(ctx), r.ID, r.Body))
}

func (server) RemoveRouterSubnet(ctx context.Context, r RemoveRouterSubnetRequestObject) (RemoveRouterSubnetResponseObject, error) {
	return accepted[RemoveRouterSubnet202JSONResponse](network.RemoveSubnet(tx(ctx), r.ID, r.Body))
}
