package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/iam"
)

func (server) ListRoles(ctx context.Context, r ListRolesRequestObject) (ListRolesResponseObject, error) {
	return listed[ListRoles200JSONResponse](iam.Roles.List(tx(ctx), core.Query(r.Params)))
}

func (server) CreateRole(ctx context.Context, r CreateRoleRequestObject) (CreateRoleResponseObject, error) {
	return accepted[CreateRole202JSONResponse](iam.CreateRole(tx(ctx), r.Body))
}

func (server) GetRole(ctx context.Context, r GetRoleRequestObject) (GetRoleResponseObject, error) {
	v, err := iam.Roles.Get(tx(ctx), r.ID)
	return (*GetRole200JSONResponse)(v), err
}

func (server) UpdateRole(ctx context.Context, r UpdateRoleRequestObject) (UpdateRoleResponseObject, error) {
	v, err := iam.PatchRole(tx(ctx), r.ID, *r.Body)
	return (*UpdateRole200JSONResponse)(v), err
}

func (server) DeleteRole(ctx context.Context, r DeleteRoleRequestObject) (DeleteRoleResponseObject, error) {
	return accepted[DeleteRole202JSONResponse](iam.Roles.Delete(tx(ctx), r.ID))
}
