package admin

import (
	"context"

	"github.com/onceplane/onceplane/internal/api"
	"github.com/onceplane/onceplane/resources/core"
)

func (s server) ListCollections(_ context.Context, r ListCollectionsRequestObject) (ListCollectionsResponseObject, error) {
	sandbox, err := s.lab.Sandbox(r.ID)
	if err != nil {
		return nil, err
	}
	tallies, err := sandbox.Tallies()
	return ListCollections200JSONResponse{Items: each(tallies, func(t core.Tally) Collection {
		return Collection{
			Name: s.lab.CollectionOf(t.Type), Type: t.Type, Service: t.Service, Count: min(t.Count, core.MaxTally), More: t.Count > core.MaxTally,
		}
	})}, err
}

func (s server) ListResources(_ context.Context, r ListResourcesRequestObject) (ListResourcesResponseObject, error) {
	sandbox, err := s.lab.Sandbox(r.ID)
	if err != nil {
		return nil, err
	}
	page, err := sandbox.Collection(r.Params.Collection, core.Query{Limit: r.Params.Limit, Cursor: r.Params.Cursor})
	if err != nil {
		return nil, err
	}
	return ListResources200JSONResponse{Items: each(page.Items, showResource), NextCursor: page.NextCursor}, nil
}

func showResource(r api.Resource) Resource {
	return Resource{ID: r.ID, Name: r.Name, Status: r.Status, Version: r.Version, CreatedAt: r.CreatedAt, UpdatedAt: r.UpdatedAt}
}
