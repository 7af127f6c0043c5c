package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/volume"
)

func (server) ListVolumes(ctx context.Context, r ListVolumesRequestObject) (ListVolumesResponseObject, error) {
	return listed[ListVolumes200JSONResponse](volume.Volumes.List(tx(ctx), core.Query(r.Params)))
}

func (server) CreateVolume(ctx context.Context, r CreateVolumeRequestObject) (CreateVolumeResponseObject, error) {
	return accepted[CreateVolume202JSONResponse](volume.Create(tx(ctx), r.Body))
}

func (server) GetVolume(ctx context.Context, r GetVolumeRequestObject) (GetVolumeResponseObject, error) {
	v, err := volume.Volumes.Get(tx(ctx), r.ID)
	return (*GetVolume200JSONResponse)(v), err
}

func (server) UpdateVolume(ctx context.Context, r UpdateVolumeRequestObject) (UpdateVolumeResponseObject, error) {
	v, err := volume.Volumes.Patch(tx(ctx), r.ID, *r.Body)
	return (*UpdateVolume200JSONResponse)(v), err
}

func (server) ReplaceVolumeTags(ctx context.Context, r ReplaceVolumeTagsRequestObject) (ReplaceVolumeTagsResponseObject, error) {
	v, err := volume.Volumes.ReplaceTags(tx(ctx), r.ID, r.Body.Tags)
	return (*ReplaceVolumeTags200JSONResponse)(v), err
}

func (server) DeleteVolume(ctx context.Context, r DeleteVolumeRequestObject) (DeleteVolumeResponseObject, error) {
	return accepted[DeleteVolume202JSONResponse](volume.Volumes.Delete(tx(ctx), r.ID))
}

func (server) AttachVolume(ctx context.Context, r AttachVolumeRequestObject) (AttachVolumeResponseObject, error) {
	return accepted[AttachVolume202JSONResponse](volume.Attach(tx(ctx), r.ID, r.Body))
}

func (server) DetachVolume(ctx context.Context, r DetachVolumeRequestObject) (DetachVolumeResponseObject, error) {
	return accepted[DetachVolume202JSONResponse](volume.Detach(tx(ctx), r.ID))
}

func (server) ExtendVolume(ctx context.Context, r ExtendVolumeRequestObject) (ExtendVolumeResponseObject, error) {
	return accepted[ExtendVolume202JSONResponse](volume.Extend(tx(ctx), r.ID, r.Body))
}

func (server) CloneVolume(ctx context.Context, r CloneVolumeRequestObject) (CloneVolumeResponseObject, error) {
	return accepted[CloneVolume202JSONResponse](volume.Clone(tx(ctx), r.ID, r.Body))
}
