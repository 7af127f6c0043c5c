package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/compute"
	"github.com/onceplane/onceplane/resources/core"
)

func (server) ListImages(ctx context.Context, r ListImagesRequestObject) (ListImagesResponseObject, error) {
	return listed[ListImages200JSONResponse](compute.Images.List(tx(ctx), core.Query(r.Params)))
}

func (server) GetImage(ctx context.Context, r GetImageRequestObject) (GetImageResponseObject, error) {
	v, err := compute.Images.Get(tx(ctx), r.ID)
	return (*GetImage200JSONResponse)(v), err
}

func (server) ReplaceImageTags(ctx context.Context, r ReplaceImageTagsRequestObject) (ReplaceImageTagsResponseObject, error) {
	v, err := compute.Images.ReplaceTags(tx(ctx), r.ID, r.Body.Tags)
	return (*ReplaceImageTags200JSONResponse)(v), err
}
