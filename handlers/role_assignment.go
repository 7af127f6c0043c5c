package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/iam"
)

func (server) ListRoleAssignments(ctx context.Context, r ListRoleAssignmentsRequestObject) (ListRoleAssignmentsResponseObject, error) {
	return listed[ListRoleAssignments200JSONResponse](iam.RoleAssignments.List(tx(ctx), core.Query(r.Params)))
}

func (server) CreateRoleAssignment(ctx context.Context, r CreateRoleAssignmentRequestObject) (CreateRoleAssignmentResponseObject, error) {
	v, err := iam.CreateRoleAssignment(tx(ctx), r.Body)
	return (*CreateRoleAssignment201JSONResponse)(v), err
}

func (server) GetRoleAssignment(ctx context.Context, r GetRoleAssignmentRequestObject) (GetRoleAssignmentResponseObject, error) {
	v, err := iam.RoleAssignments.Get(tx(ctx), r.ID)
	return (*GetRoleAssignment200JSONResponse)(v), err
}

func (server) DeleteRoleAssignment(ctx context.Context, r DeleteRoleAssignmentRequestObject) (DeleteRoleAssignmentResponseObject, error) {
	return DeleteRoleAssignment204Response{}, iam.RoleAssignments.Delete(tx(ctx), r.ID)
}
