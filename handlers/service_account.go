package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/iam"
)

func (server) ListServiceAccounts(ctx context.Context, r ListServiceAccountsRequestObject) (ListServiceAccountsResponseObject, error) {
	return listed[ListServiceAccounts200JSONResponse](iam.ServiceAccounts.List(tx(ctx), core.Query(r.Params)))
}

func (server) CreateServiceAccount(ctx context.Context, r CreateServiceAccountRequestObject) (CreateServiceAccountResponseObject, error) {
	v, err := iam.CreateServiceAccount(tx(ctx), r.Body)
	return (*CreateServiceAccount201JSONResponse)(v), err
}

func (server) GetServiceAccount(ctx context.Context, r GetServiceAccountRequestObject) (GetServiceAccountResponseObject, error) {
	v, err := iam.ServiceAccounts.Get(tx(ctx), r.ID)
	return (*GetServiceAccount200JSONResponse)(v), err
}

func (server) DeleteServiceAccount(ctx context.Context, r DeleteServiceAccountRequestObject) (DeleteServiceAccountResponseObject, error) {
	return DeleteServiceAccount204Response{}, iam.ServiceAccounts.Delete(tx(ctx), r.ID)
}

func (server) ListServiceAccountKeys(ctx context.Context, r ListServiceAccountKeysRequestObject) (ListServiceAccountKeysResponseObject, error) {
	return listed[ListServiceAccountKeys200JSONResponse](iam.ListKeys(tx(ctx), r.ID, core.Query(r.Params)))
}

func (server) CreateServiceAccountKey(ctx context.Context, r CreateServiceAccountKeyRequestObject) (CreateServiceAccountKeyResponseObject, error) {
	v, err := iam.CreateKey(tx(ctx), r.ID, r.Body)
	return (*CreateServiceAccountKey201JSONResponse)(v), err
}

func (server) GetServiceAccountKey(ctx context.Context, r GetServiceAccountKeyRequestObject) (GetServiceAccountKeyResponseObject, error) {
	v, err := iam.Keys.GetIn(tx(ctx), r.ID, r.KeyID)
	return (*GetServiceAccountKey200JSONResponse)(v), err
}

func (server) DeleteServiceAccountKey(ctx context.Context, r DeleteServiceAccountKeyRequestObject) (DeleteServiceAccountKeyResponseObject, error) {
	return DeleteServiceAccountKey204Response{}, iam.Keys.DeleteIn(tx(ctx), r.ID, r.KeyID)
}
