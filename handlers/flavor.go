package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/compute"
	"github.com/onceplane/onceplane/resources/core"
)

func (server) ListFlavors(ctx context.Context, r ListFlavorsRequestObject) (ListFlavorsResponseObject, error) {
	return listed[ListFlavors200JSONResponse](compute.Flavors.List(tx(ctx), core.Query(r.Params)))
}

func (server) GetFlavor(ctx context.Context, r GetFlavorRequestObject) (GetFlavorResponseObject, error) {
	v, err := compute.Flavors.Get(tx(ctx), r.ID)
	return (*GetFlavor200JSONResponse)(v), err
}
