package handlers

import "context"

func (server) ListQuotas(ctx context.Context, _ ListQuotasRequestObject) (ListQuotasResponseObject, error) {
	all, err := tx(ctx).Quotas()
	return ListQuotas200JSONResponse{Items: all}, err
}
