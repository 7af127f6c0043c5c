package admin

import (
	"context"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/objects"
)

func (s server) ListCollections(ctx context.Context, _ ListCollectionsRequestObject) (ListCollectionsResponseObject, error) {
	sandbox := sandboxOf(ctx)
	tallies, err := sandbox.Tallies()
	if err != nil {
		return nil, err
	}
	lists, err := sandbox.MockLists()
	if err != nil {
		return nil, err
	}
	var all []Collection
	for _, tally := range tallies {
		all = append(all, showCollection(s.sandboxes.CollectionOf(tally.Type), tally.Type, tally.Service, tally.Count))
	}
	for _, list := range lists {
		all = append(all, showCollection(list.Path, objects.Kind.Type, "mock", list.Count))
	}
	return ListCollections200JSONResponse{Items: all}, nil
}

func showCollection(name, resourceType, service string, count int) Collection {
	return Collection{
		Name: name, Type: resourceType, Service: service, Count: min(count, core.MaxTally), More: count > core.MaxTally,
	}
}

func (server) ListResources(ctx context.Context, r ListResourcesRequestObject) (ListResourcesResponseObject, error) {
	page, err := sandboxOf(ctx).Collection(r.Params.Collection, core.Query{Limit: r.Params.Limit, Cursor: r.Params.Cursor})
	if err != nil {
		return nil, err
	}
	return ListResources200JSONResponse{Items: each(page.Items, showResource), NextCursor: page.NextCursor}, nil
}

func showResource(r api.Resource) Resource {
	return Resource{ID: r.ID, Name: r.Name, Status: r.Status, Version: r.Version, CreatedAt: r.CreatedAt, UpdatedAt: r.UpdatedAt}
}
