package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/compute"
	"github.com/onceplane/onceplane/resources/core"
)

func (server) ListImages(ctx context.Context, r ListImagesRequestObject) (ListImagesResponseObject, error) {
	return listed[ListImages200JSONResponse](compute.Images.List(tx(ctx), core.Query(r.Params)))
}

func (server) CreateImage(ctx context.Context, r CreateImageRequestObject) (CreateImageResponseObject, error) {
	return accepted[CreateImage202JSONResponse](compute.CreateImage(tx(ctx), r.Body))
}

func (server) GetImage(ctx context.Context, r GetImageRequestObject) (GetImageResponseObject, error) {
	v, err := compute.Images.Get(tx(ctx), r.ID)
	return (*GetImage200JSONResponse)(v), err
}

func (server) DeleteImage(ctx context.Context, r DeleteImageRequestObject) (DeleteImageResponseObject, error) {
	return accepted[DeleteImage202JSONResponse](compute.Images.Delete(tx(ctx), r.ID))
}

func (server) ReplaceImageTags(ctx context.Context, r ReplaceImageTagsRequestObject) (ReplaceImageTagsResponseObject, error) {
	v, err := compute.Images.ReplaceTags(tx(ctx), r.ID, r.Body.Tags)
	return (*ReplaceImageTags200JSONResponse)(v), err
}
