package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/volume"
)

func (server) ListVolumeSnapshots(ctx context.Context, r ListVolumeSnapshotsRequestObject) (ListVolumeSnapshotsResponseObject, error) {
	return listed[ListVolumeSnapshots200JSONResponse](volume.Snapshots.List(tx(ctx), core.Query(r.Params)))
}

func (server) CreateVolumeSnapshot(ctx context.Context, r CreateVolumeSnapshotRequestObject) (CreateVolumeSnapshotResponseObject, error) {
	return accepted[CreateVolumeSnapshot202JSONResponse](volume.CreateSnapshot(tx(ctx), r.Body))
}

func (server) GetVolumeSnapshot(ctx context.Context, r GetVolumeSnapshotRequestObject) (GetVolumeSnapshotResponseObject, error) {
	v, err := volume.Snapshots.Get(tx(ctx), r.ID)
	return (*GetVolumeSnapshot200JSONResponse)(v), err
}

func (server) DeleteVolumeSnapshot(ctx context.Context, r DeleteVolumeSnapshotRequestObject) (DeleteVolumeSnapshotResponseObject, error) {
	return accepted[DeleteVolumeSnapshot202JSONResponse](volume.Snapshots.Delete(tx(ctx), r.ID))
}

func (server) RestoreVolumeSnapshot(ctx context.Context, r RestoreVolumeSnapshotRequestObject) (RestoreVolumeSnapshotResponseObject, error) {
	return accepted[RestoreVolumeSnapshot202JSONResponse](volume.Restore(tx(ctx), r.ID, r.Body))
}
