package admin

import (
	"context"

	"github.com/onceplane/onceplane/internal/api"
	"github.com/onceplane/onceplane/internal/mock/objects"
	"github.com/onceplane/onceplane/resources/core"
)

func (s server) ListCollections(_ context.Context, r ListCollectionsRequestObject) (ListCollectionsResponseObject, error) {
	sandbox, err := s.lab.Sandbox(r.ID)
	if err != nil {
		return nil, err
	}
	tallies, err := sandbox.Tallies()
	if err != nil {
		return nil, err
	}
	all := each(tallies, func(t core.Tally) Collection {
		return Collection{
			Name: s.lab.CollectionOf(t.Type), Type: t.Type, Service: t.Service, Count: min(t.Count, core.MaxTally), More: t.Count > core.MaxTally,
		}
	})
	lists, err := sandbox.MockLists()
	for _, list := range lists {
		all = append(all, Collection{Name: list.Path, Type: objects.Kind.Type, Service: "mock", Count: min(list.Count, core.MaxTally), More: list.Count > core.MaxTally})
	}
	return ListCollections200JSONResponse{Items: all}, err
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
