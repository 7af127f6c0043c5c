package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/storage"
)

func (server) ListBuckets(ctx context.Context, r ListBucketsRequestObject) (ListBucketsResponseObject, error) {
	return listed[ListBuckets200JSONResponse](storage.Buckets.List(tx(ctx), core.Query(r.Params)))
}

func (server) CreateBucket(ctx context.Context, r CreateBucketRequestObject) (CreateBucketResponseObject, error) {
	return accepted[CreateBucket202JSONResponse](storage.CreateBucket(tx(ctx), r.Body))
}

func (server) GetBucket(ctx context.Context, r GetBucketRequestObject) (GetBucketResponseObject, error) {
	v, err := storage.Buckets.Get(tx(ctx), r.ID)
	return (*GetBucket200JSONResponse)(v), err
}

func (server) UpdateBucket(ctx context.Context, r UpdateBucketRequestObject) (UpdateBucketResponseObject, error) {
	v, err := storage.Buckets.Patch(tx(ctx), r.ID, *r.Body)
	return (*UpdateBucket200JSONResponse)(v), err
}

func (server) DeleteBucket(ctx context.Context, r DeleteBucketRequestObject) (DeleteBucketResponseObject, error) {
	return accepted[DeleteBucket202JSONResponse](storage.Buckets.Delete(tx(ctx), r.ID))
}
