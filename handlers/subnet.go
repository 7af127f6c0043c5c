package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/network"
)

func (server) ListSubnets(ctx context.Context, r ListSubnetsRequestObject) (ListSubnetsResponseObject, error) {
	return listed[ListSubnets200JSONResponse](network.Subnets.List(tx(ctx), core.Query(r.Params)))
}

func (server) CreateSubnet(ctx context.Context, r CreateSubnetRequestObject) (CreateSubnetResponseObject, error) {
	return accepted[CreateSubnet202JSONResponse](network.CreateSubnet(tx(ctx), r.Body))
}

func (server) GetSubnet(ctx context.Context, r GetSubnetRequestObject) (GetSubnetResponseObject, error) {
	v, err := network.Subnets.Get(tx(ctx), r.ID)
	return (*GetSubnet200JSONResponse)(v), err
}

func (server) UpdateSubnet(ctx context.Context, r UpdateSubnetRequestObject) (UpdateSubnetResponseObject, error) {
	v, err := network.Subnets.Patch(tx(ctx), r.ID, *r.Body)
	return (*UpdateSubnet200JSONResponse)(v), err
}

func (server) DeleteSubnet(ctx context.Context, r DeleteSubnetRequestObject) (DeleteSubnetResponseObject, error) {
	return accepted[DeleteSubnet202JSONResponse](network.Subnets.Delete(tx(ctx), r.ID))
}
