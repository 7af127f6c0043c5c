package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/network"
)

func (server) ListSecurityGroups(ctx context.Context, r ListSecurityGroupsRequestObject) (ListSecurityGroupsResponseObject, error) {
	return listed[ListSecurityGroups200JSONResponse](network.SecurityGroups.List(tx(ctx), core.Query(r.Params)))
}

func (server) CreateSecurityGroup(ctx context.Context, r CreateSecurityGroupRequestObject) (CreateSecurityGroupResponseObject, error) {
	return accepted[CreateSecurityGroup202JSONResponse](network.CreateSecurityGroup(tx(ctx), r.Body))
}

func (server) GetSecurityGroup(ctx context.Context, r GetSecurityGroupRequestObject) (GetSecurityGroupResponseObject, error) {
	v, err := network.SecurityGroups.Get(tx(ctx), r.ID)
	return (*GetSecurityGroup200JSONResponse)(v), err
}

func (server) UpdateSecurityGroup(ctx context.Context, r UpdateSecurityGroupRequestObject) (UpdateSecurityGroupResponseObject, error) {
	v, err := network.SecurityGroups.Patch(tx(ctx), r.ID, *r.Body)
	return (*UpdateSecurityGroup200JSONResponse)(v), err
}

func (server) DeleteSecurityGroup(ctx context.Context, r DeleteSecurityGroupRequestObject) (DeleteSecurityGroupResponseObject, error) {
	return accepted[DeleteSecurityGroup202JSONResponse](network.SecurityGroups.Delete(tx(ctx), r.ID))
}

func (server) ListSecurityGroupRules(ctx context.Context, r ListSecurityGroupRulesRequestObject) (ListSecurityGroupRulesResponseObject, error) {
	return listed[ListSecurityGroupRules200JSONResponse](network.ListRules(tx(ctx), r.ID, core.Query(r.Params)))
}

func (server) CreateSecurityGroupRule(ctx context.Context, r CreateSecurityGroupRuleRequestObject) (CreateSecurityGroupRuleResponseObject, error) {
	v, err := network.CreateRule(tx(ctx), r.ID, r.Body)
	return (*CreateSecurityGroupRule201JSONResponse)(v), err
}

func (server) GetSecurityGroupRule(ctx context.Context, r GetSecurityGroupRuleRequestObject) (GetSecurityGroupRuleResponseObject, error) {
	v, err := network.Rules.GetIn(tx(ctx), r.ID, r.RuleID)
	return (*GetSecurityGroupRule200JSONResponse)(v), err
}

func (server) DeleteSecurityGroupRule(ctx context.Context, r DeleteSecurityGroupRuleRequestObject) (DeleteSecurityGroupRuleResponseObject, error) {
	return DeleteSecurityGroupRule204Response{}, network.Rules.DeleteIn(tx(ctx), r.ID, r.RuleID)
}
