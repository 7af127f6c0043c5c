package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/billing"
	"github.com/onceplane/onceplane/resources/core"
)

func (server) ListCommitments(ctx context.Context, r ListCommitmentsRequestObject) (ListCommitmentsResponseObject, error) {
	return listed[ListCommitments200JSONResponse](billing.Commitments.List(tx(ctx), core.Query(r.Params)))
}

func (server) CreateCommitment(ctx context.Context, r CreateCommitmentRequestObject) (CreateCommitmentResponseObject, error) {
	return accepted[CreateCommitment202JSONResponse](billing.CreateCommitment(tx(ctx), r.Body))
}

func (server) GetCommitment(ctx context.Context, r GetCommitmentRequestObject) (GetCommitmentResponseObject, error) {
	v, err := billing.Commitments.Get(tx(ctx), r.ID)
	return (*GetCommitment200JSONResponse)(v), err
}
