package admin

import (
	"context"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/browse"
	"github.com/onceplane/onceplane/resources/core"
)

func (server) ListCollections(ctx context.Context, _ ListCollectionsRequestObject) (ListCollectionsResponseObject, error) {
	all, err := browse.In(sandboxOf(ctx)).Collections()
	return ListCollections200JSONResponse{Items: each(all, showCollection)}, err
}

func showCollection(c browse.Collection) Collection {
	return Collection{
		Name: c.Name, Type: c.Type, Service: c.Service, Count: min(c.Count, core.MaxTally), More: c.Count > core.MaxTally,
	}
}

func (server) ListResources(ctx context.Context, r ListResourcesRequestObject) (ListResourcesResponseObject, error) {
	q := core.Query{Limit: r.Params.Limit, Cursor: r.Params.Cursor}
	page, err := browse.In(sandboxOf(ctx)).Collection(r.Params.Collection, q)
	if err != nil {
		return nil, err
	}
	return ListResources200JSONResponse{Items: each(page.Items, showResource), NextCursor: page.NextCursor}, nil
}

func showResource(r api.Resource) Resource {
	return Resource{
		ID: r.ID, Name: r.Name, Status: r.Status, Version: r.Version, CreatedAt: r.CreatedAt, UpdatedAt: r.UpdatedAt,
	}
}
