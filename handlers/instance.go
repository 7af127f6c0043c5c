package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/compute"
	"github.com/onceplane/onceplane/resources/core"
)

func (server) ListInstances(ctx context.Context, r ListInstancesRequestObject) (ListInstancesResponseObject, error) {
	return listed[ListInstances200JSONResponse](compute.Instances.List(tx(ctx), core.Query(r.Params)))
}

func (server) CreateInstance(ctx context.Context, r CreateInstanceRequestObject) (CreateInstanceResponseObject, error) {
	return accepted[CreateInstance202JSONResponse](compute.CreateInstance(tx(ctx), r.Body))
}

func (server) GetInstance(ctx context.Context, r GetInstanceRequestObject) (GetInstanceResponseObject, error) {
	v, err := compute.Instances.Get(tx(ctx), r.ID)
	return (*GetInstance200JSONResponse)(v), err
}

func (server) UpdateInstance(ctx context.Context, r UpdateInstanceRequestObject) (UpdateInstanceResponseObject, error) {
	v, err := compute.PatchInstance(tx(ctx), r.ID, *r.Body)
	return (*UpdateInstance200JSONResponse)(v), err
}

func (server) ReplaceInstanceTags(ctx context.Context, r ReplaceInstanceTagsRequestObject) (ReplaceInstanceTagsResponseObject, error) {
	v, err := compute.Instances.ReplaceTags(tx(ctx), r.ID, r.Body.Tags)
	return (*ReplaceInstanceTags200JSONResponse)(v), err
}

func (server) DeleteInstance(ctx context.Context, r DeleteInstanceRequestObject) (DeleteInstanceResponseObject, error) {
	return accepted[DeleteInstance202JSONResponse](compute.Instances.Delete(tx(ctx), r.ID))
}

func (server) StartInstance(ctx context.Context, r StartInstanceRequestObject) (StartInstanceResponseObject, error) {
	return accepted[StartInstance202JSONResponse](compute.Act(tx(ctx), r.ID, "start"))
}

func (server) StopInstance(ctx context.Context, r StopInstanceRequestObject) (StopInstanceResponseObject, error) {
	return accepted[StopInstance202JSONResponse](compute.Act(tx(ctx), r.ID, "stop"))
}

func (server) PauseInstance(ctx context.Context, r PauseInstanceRequestObject) (PauseInstanceResponseObject, error) {
	return accepted[PauseInstance202JSONResponse](compute.Act(tx(ctx), r.ID, "pause"))
}

func (server) UnpauseInstance(ctx context.Context, r UnpauseInstanceRequestObject) (UnpauseInstanceResponseObject, error) {
	return accepted[UnpauseInstance202JSONResponse](compute.Act(tx(ctx), r.ID, "unpause"))
}

func (server) SuspendInstance(ctx context.Context, r SuspendInstanceRequestObject) (SuspendInstanceResponseObject, error) {
	return accepted[SuspendInstance202JSONResponse](compute.Act(tx(ctx), r.ID, "suspend"))
}

func (server) ResumeInstance(ctx context.Context, r ResumeInstanceRequestObject) (ResumeInstanceResponseObject, error) {
	return accepted[ResumeInstance202JSONResponse](compute.Act(tx(ctx), r.ID, "resume"))
}

func (server) LockInstance(ctx context.Context, r LockInstanceRequestObject) (LockInstanceResponseObject, error) {
	return accepted[LockInstance202JSONResponse](compute.Act(tx(ctx), r.ID, "lock"))
}

func (server) UnlockInstance(ctx context.Context, r UnlockInstanceRequestObject) (UnlockInstanceResponseObject, error) {
	return accepted[UnlockInstance202JSONResponse](compute.Act(tx(ctx), r.ID, "unlock"))
}

func (server) RebootInstance(ctx context.Context, r RebootInstanceRequestObject) (RebootInstanceResponseObject, error) {
	return accepted[RebootInstance202JSONResponse](compute.Reboot(tx(ctx), r.ID, r.Body))
}

func (server) ResizeInstance(ctx context.Context, r ResizeInstanceRequestObject) (ResizeInstanceResponseObject, error) {
	return accepted[ResizeInstance202JSONResponse](compute.Resize(tx(ctx), r.ID, r.Body))
}

func (server) RebuildInstance(ctx context.Context, r RebuildInstanceRequestObject) (RebuildInstanceResponseObject, error) {
	return accepted[RebuildInstance202JSONResponse](compute.Rebuild(tx(ctx), r.ID, r.Body))
}
