package admin

import (
	"net/http"
	"strconv"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/objects"
	"github.com/onceplane/onceplane/resources/sandbox"
)

func (s server) listCollections(sandbox *sandbox.Sandbox, _ *http.Request) (CollectionList, error) {
	tallies, err := sandbox.Tallies()
	if err != nil {
		return CollectionList{}, err
	}
	all := each(tallies, func(t core.Tally) Collection {
		return Collection{
			Name: s.sandboxes.CollectionOf(t.Type), Type: t.Type, Service: t.Service, Count: min(t.Count, core.MaxTally), More: t.Count > core.MaxTally,
		}
	})
	lists, err := sandbox.MockLists()
	for _, list := range lists {
		all = append(all, Collection{Name: list.Path, Type: objects.Kind.Type, Service: "mock", Count: min(list.Count, core.MaxTally), More: list.Count > core.MaxTally})
	}
	return CollectionList{Items: all}, err
}

func listResources(sandbox *sandbox.Sandbox, r *http.Request) (ResourceList, error) {
	query := r.URL.Query()
	limit, _ := strconv.Atoi(query.Get("limit")) // 0 if there is none
	page, err := sandbox.Collection(query.Get("collection"), core.Query{Limit: limit, Cursor: query.Get("cursor")})
	if err != nil {
		return ResourceList{}, err
	}
	return ResourceList{Items: each(page.Items, showResource), NextCursor: page.NextCursor}, nil
}

func showResource(r api.Resource) Resource {
	return Resource{ID: r.ID, Name: r.Name, Status: r.Status, Version: r.Version, CreatedAt: r.CreatedAt, UpdatedAt: r.UpdatedAt}
}
