package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/compute"
	"github.com/onceplane/onceplane/resources/core"
)

func (server) ListInstanceSnapshots(ctx context.Context, r ListInstanceSnapshotsRequestObject) (ListInstanceSnapshotsResponseObject, error) {
	return listed[ListInstanceSnapshots200JSONResponse](compute.Snapshots.List(tx(ctx), core.Query(r.Params)))
}

func (server) CreateInstanceSnapshot(ctx context.Context, r CreateInstanceSnapshotRequestObject) (CreateInstanceSnapshotResponseObject, error) {
	return accepted[CreateInstanceSnapshot202JSONResponse](compute.CreateSnapshot(tx(ctx), r.Body))
}

func (server) GetInstanceSnapshot(ctx context.Context, r GetInstanceSnapshotRequestObject) (GetInstanceSnapshotResponseObject, error) {
	v, err := compute.Snapshots.Get(tx(ctx), r.ID)
	return (*GetInstanceSnapshot200JSONResponse)(v), err
}

func (server) DeleteInstanceSnapshot(ctx context.Context, r DeleteInstanceSnapshotRequestObject) (DeleteInstanceSnapshotResponseObject, error) {
	return accepted[DeleteInstanceSnapshot202JSONResponse](compute.Snapshots.Delete(tx(ctx), r.ID))
}

func (server) ReplaceInstanceSnapshotTags(ctx context.Context, r ReplaceInstanceSnapshotTagsRequestObject) (ReplaceInstanceSnapshotTagsResponseObject, error) {
	v, err := compute.Snapshots.ReplaceTags(tx(ctx), r.ID, r.Body.Tags)
	return (*ReplaceInstanceSnapshotTags200JSONResponse)(v), err
}
