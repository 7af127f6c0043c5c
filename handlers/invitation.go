package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/iam"
)

func (server) ListInvitations(ctx context.Context, r ListInvitationsRequestObject) (ListInvitationsResponseObject, error) {
	return listed[ListInvitations200JSONResponse](iam.Invitations.List(tx(ctx), core.Query(r.Params)))
}

func (server) CreateInvitation(ctx context.Context, r CreateInvitationRequestObject) (CreateInvitationResponseObject, error) {
	v, err := iam.CreateInvitation(tx(ctx), r.Body)
	return (*CreateInvitation201JSONResponse)(v), err
}

func (server) GetInvitation(ctx context.Context, r GetInvitationRequestObject) (GetInvitationResponseObject, error) {
	v, err := iam.Invitations.Get(tx(ctx), r.ID)
	return (*GetInvitation200JSONResponse)(v), err
}

func (server) DeleteInvitation(ctx context.Context, r DeleteInvitationRequestObject) (DeleteInvitationResponseObject, error) {
	return DeleteInvitation204Response{}, iam.Invitations.Delete(tx(ctx), r.ID)
}
