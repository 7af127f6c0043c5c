package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/iam"
)

func (server) ListUsers(ctx context.Context, r ListUsersRequestObject) (ListUsersResponseObject, error) {
	return listed[ListUsers200JSONResponse](iam.Users.List(tx(ctx), core.Query(r.Params)))
}

func (server) CreateUser(ctx context.Context, r CreateUserRequestObject) (CreateUserResponseObject, error) {
	v, err := iam.CreateUser(tx(ctx), r.Body)
	return (*CreateUser201JSONResponse)(v), err
}

func (server) GetUser(ctx context.Context, r GetUserRequestObject) (GetUserResponseObject, error) {
	v, err := iam.Users.Get(tx(ctx), r.ID)
	return (*GetUser200JSONResponse)(v), err
}

func (server) UpdateUser(ctx context.Context, r UpdateUserRequestObject) (UpdateUserResponseObject, error) {
	v, err := iam.Users.Patch(tx(ctx), r.ID, *r.Body)
	return (*UpdateUser200JSONResponse)(v), err
}

func (server) DeleteUser(ctx context.Context, r DeleteUserRequestObject) (DeleteUserResponseObject, error) {
	return DeleteUser204Response{}, iam.Users.Delete(tx(ctx), r.ID)
}
