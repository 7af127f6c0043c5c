package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/network"
)

func (server) ListFloatingIPs(ctx context.Context, r ListFloatingIPsRequestObject) (ListFloatingIPsResponseObject, error) {
	return listed[ListFloatingIPs200JSONResponse](network.FloatingIPs.List(tx(ctx), core.Query(r.Params)))
}

func (server) CreateFloatingIP(ctx context.Context, r CreateFloatingIPRequestObject) (CreateFloatingIPResponseObject, error) {
	return accepted[CreateFloatingIP202JSONResponse](network.CreateFloatingIP(tx(ctx), r.Body))
}

func (server) GetFloatingIP(ctx context.Context, r GetFloatingIPRequestObject) (GetFloatingIPResponseObject, error) {
	v, err := network.FloatingIPs.Get(tx(ctx), r.ID)
	return (*GetFloatingIP200JSONResponse)(v), err
}

func (server) UpdateFloatingIP(ctx context.Context, r UpdateFloatingIPRequestObject) (UpdateFloatingIPResponseObject, error) {
	v, err := network.FloatingIPs.Patch(tx(ctx), r.ID, *r.Body)
	return (*UpdateFloatingIP200JSONResponse)(v), err
}

func (server) DeleteFloatingIP(ctx context.Context, r DeleteFloatingIPRequestObject) (DeleteFloatingIPResponseObject, error) {
	return accepted[DeleteFloatingIP202JSONResponse](network.FloatingIPs.Delete(tx(ctx), r.ID))
}

func (server) AssociateFloatingIP(ctx context.Context, r AssociateFloatingIPRequestObject) (AssociateFloatingIPResponseObject, error) {
	return accepted[AssociateFloatingIP202JSONResponse](network.Associate(tx(ctx), r.ID, r.Body))
}

func (server) DisassociateFloatingIP(ctx context.Context, r DisassociateFloatingIPRequestObject) (DisassociateFloatingIPResponseObject, error) {
	return accepted[DisassociateFloatingIP202JSONResponse](network.Disassociate(tx(ctx), r.ID))
}
