package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/network"
)

func (server) ListInterfaces(ctx context.Context, r ListInterfacesRequestObject) (ListInterfacesResponseObject, error) {
	return listed[ListInterfaces200JSONResponse](network.Interfaces.List(tx(ctx), core.Query(r.Params)))
}

func (server) CreateInterface(ctx context.Context, r CreateInterfaceRequestObject) (CreateInterfaceResponseObject, error) {
	return accepted[CreateInterface202JSONResponse](network.CreateInterface(tx(ctx), r.Body))
}

func (server) GetInterface(ctx context.Context, r GetInterfaceRequestObject) (GetInterfaceResponseObject, error) {
	v, err := network.Interfaces.Get(tx(ctx), r.ID)
	return (*GetInterface200JSONResponse)(v), err
}

func (server) UpdateInterface(ctx context.Context, r UpdateInterfaceRequestObject) (UpdateInterfaceResponseObject, error) {
	v, err := network.Interfaces.Patch(tx(ctx), r.ID, *r.Body)
	return (*UpdateInterface200JSONResponse)(v), err
}

func (server) DeleteInterface(ctx context.Context, r DeleteInterfaceRequestObject) (DeleteInterfaceResponseObject, error) {
	return accepted[DeleteInterface202JSONResponse](network.Interfaces.Delete(tx(ctx), r.ID))
}

func (server) AttachInterface(ctx context.Context, r AttachInterfaceRequestObject) (AttachInterfaceResponseObject, error) {
	return accepted[AttachInterface202JSONResponse](network.Attach(tx(ctx), r.ID, r.Body))
}

func (server) DetachInterface(ctx context.Context, r DetachInterfaceRequestObject) (DetachInterfaceResponseObject, error) {
	return accepted[DetachInterface202JSONResponse](network.Detach(tx(ctx), r.ID))
}
