package console

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/browse"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/outbox"
)

const (
	// overviewRows is how many resources of each type are shown until one type is chosen.
	overviewRows = 5
	// A message can have megabytes, and is read whole.
	messagesPerPage = 20
)

// A stateView is one list beside the index of all of them.
type stateView[List any] struct {
	*frame
	Services []service
	List     List
}

// A service has the types of which the sandbox has a resource.
type service struct {
	Name  string
	Types []tally
}

type tally struct{ browse.Tally }

// Counted is the count as it is shown.
func (t tally) Counted() string {
	if t.Count > core.MaxTally {
		return humanize.Comma(core.MaxTally) + "+"
	}
	return humanize.Comma(int64(t.Count))
}

// Collection is the path of a mock's, or empty for a type of our own.
func (t tally) Collection() string {
	if !strings.HasPrefix(t.Type, "/") {
		return ""
	}
	return t.Type
}

// Chosen is what one resource of the chosen type is called.
func (v stateView[List]) Chosen() string { return tallyOf(v.Services, v.Asked("type")).Noun }

// tallyOf is empty for a type of which the sandbox has no resource.
func tallyOf(index []service, resourceType string) tally {
	for _, s := range index {
		for _, t := range s.Types {
			if t.Type == resourceType {
				return t
			}
		}
	}
	return tally{browse.Tally{Tally: core.Tally{Type: resourceType}, Noun: resourceType}}
}

func services(f *frame) ([]service, error) {
	tallies, err := browse.In(f.Sandbox).Inventory()
	var all []service
	for _, t := range tallies {
		name := cmp.Or(t.Service, "other")
		if len(all) == 0 || all[len(all)-1].Name != name {
			all = append(all, service{Name: name})
		}
		last := &all[len(all)-1]
		last.Types = append(last.Types, tally{t})
	}
	return all, err
}

// drawList draws a list with the template that is named after the screen's path.
func drawList[List any](list func(*frame) (List, error)) func(*frame) error {
	return func(f *frame) error {
		index, err := services(f)
		if err != nil {
			return err
		}
		items, err := list(f)
		if err != nil {
			return err
		}
		return render(f, f.Path+".html", stateView[List]{f, index, items})
	}
}

func (f *frame) listQuery() core.Query {
	return core.Query{Cursor: f.Asked("cursor"), Name: f.Query.Get("name"), Status: f.Asked("status")}
}

// A shelf is some resources of one type.
type shelf struct {
	Service string
	tally
	*core.Page[api.Resource]
}

// drawResources shows a page of the chosen type or, with none, the latest few of each.
func drawResources(f *frame) error {
	index, err := services(f)
	if err != nil {
		return err
	}
	q := f.listQuery()
	chosen := f.Asked("type")
	var shelves []shelf
	if chosen != "" {
		shelves = []shelf{{tally: tallyOf(index, chosen)}}
	} else {
		q.Cursor = ""
		q.Limit = overviewRows
		for _, s := range index {
			for _, t := range s.Types {
				shelves = append(shelves, shelf{Service: s.Name, tally: t})
			}
		}
	}
	for i := range shelves {
		shelves[i].Page, err = browse.In(f.Sandbox).LatestResources(shelves[i].Tally, q)
		if err != nil {
			return err
		}
	}
	shelves = slices.DeleteFunc(shelves, func(s shelf) bool { return len(s.Items) == 0 })
	return render(f, "state.html", stateView[[]shelf]{f, index, shelves})
}

func operations(f *frame) (*core.Page[api.Operation], error) {
	return f.Sandbox.LatestOperations(f.listQuery())
}

func messages(f *frame) (*core.Page[outbox.Message], error) {
	q := core.Query{Cursor: f.Asked("cursor"), Limit: messagesPerPage}
	return f.Sandbox.Outbox(q, core.NewestFirst, outbox.Filter{})
}

// Recipients are those of a message, of every kind.
func (*frame) Recipients(m outbox.Message) []string { return slices.Concat(m.To, m.CC, m.BCC) }
