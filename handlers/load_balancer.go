package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/network"
)

func (server) ListLoadBalancers(ctx context.Context, r ListLoadBalancersRequestObject) (ListLoadBalancersResponseObject, error) {
	return listed[ListLoadBalancers200JSONResponse](network.LoadBalancers.List(tx(ctx), core.Query(r.Params)))
}

func (server) CreateLoadBalancer(ctx context.Context, r CreateLoadBalancerRequestObject) (CreateLoadBalancerResponseObject, error) {
	return accepted[CreateLoadBalancer202JSONResponse](network.CreateLoadBalancer(tx(ctx), r.Body))
}

func (server) GetLoadBalancer(ctx context.Context, r GetLoadBalancerRequestObject) (GetLoadBalancerResponseObject, error) {
	v, err := network.LoadBalancers.Get(tx(ctx), r.ID)
	return (*GetLoadBalancer200JSONResponse)(v), err
}

func (server) UpdateLoadBalancer(ctx context.Context, r UpdateLoadBalancerRequestObject) (UpdateLoadBalancerResponseObject, error) {
	v, err := network.LoadBalancers.Patch(tx(ctx), r.ID, *r.Body)
	return (*UpdateLoadBalancer200JSONResponse)(v), err
}

func (server) DeleteLoadBalancer(ctx context.Context, r DeleteLoadBalancerRequestObject) (DeleteLoadBalancerResponseObject, error) {
	return accepted[DeleteLoadBalancer202JSONResponse](network.LoadBalancers.Delete(tx(ctx), r.ID))
}

func (server) ReplaceLoadBalancerMembers(ctx context.Context, r ReplaceLoadBalancerMembersRequestObject) (ReplaceLoadBalancerMembersResponseObject, error) {
	v, err := network.ReplaceMembers(tx(ctx), r.ID, r.Body)
	return (*ReplaceLoadBalancerMembers200JSONResponse)(v), err
}
