package handlers

import (
	"context"
	"net/http"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/notifications"
	"github.com/onceplane/onceplane/resources/sandbox"
)

// server has the adapters. Each passes the request to its rule and names the type of the response.
type server struct{ webhookAllow notifications.AllowList }

func tx(ctx context.Context) *core.Tx { return core.TxFrom(ctx) }

// accepted makes an operation the 202 of type R.
func accepted[R ~struct{ AcceptedJSONResponse }](op *api.Operation, err error) (R, error) {
	if err != nil {
		return R{}, err
	}
	return R{AcceptedJSONResponse(*op)}, nil
}

func (op AcceptedJSONResponse) location() string { return op.URL }

type listOf[T any] = struct {
	Items      []T    `json:"items"`
	NextCursor string `json:"next_cursor,omitempty"`
}

// listed makes a page the 200 of type R.
func listed[R ~listOf[T], T any](page *core.Page[T], err error) (R, error) {
	if err != nil {
		return R{}, err
	}
	return R{Items: page.Items, NextCursor: page.NextCursor}, nil
}

// describeResponse gives every resource its ETag and every 202 its Location. It also holds a read's
// preconditions against that ETag.
func describeResponse(next StrictHandlerFunc, _ string) StrictHandlerFunc {
	return func(ctx context.Context, w http.ResponseWriter, r *http.Request, request any) (any, error) {
		response, err := next(ctx, w, r, request)
		if err != nil {
			return nil, err
		}
		switch response := response.(type) {
		case interface{ Meta() *api.Resource }:
			if r.Method == http.MethodGet || r.Method == http.MethodHead { // a write has checked it before it acted
				if err := tx(ctx).CheckPrecondition(response.Meta()); err != nil {
					return nil, err
				}
			}
			w.Header().Set("ETag", string(sandbox.ETag(tx(ctx).Sandbox, response.Meta())))
		case interface{ location() string }:
			w.Header().Set("Location", response.location())
		}
		return response, nil
	}
}
