package browse

import (
	"cmp"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/objects"
)

const (
	// MaxFound is how many matches of each kind a search returns.
	MaxFound = 50
	// shortestStart is how much of an id it takes to find it by its start.
	shortestStart = 4
)

// Found is what a text names.
type Found struct {
	Resources  []Brief
	Mentions   []Mention
	Operations []FoundOperation
	Requests   []FoundRequest
	// Key and Message say that the sandbox has an idempotency key, or a message in its outbox, with that id.
	Key, Message bool
}

// A FoundOperation is one in any sandbox.
type FoundOperation struct {
	api.Operation
	Sandbox string
}

// A FoundRequest is an entry of any sandbox's journal, masked.
type FoundRequest struct {
	journal.Entry
	Sandbox string
}

// Search finds what has the text as its id. In this sandbox it also finds a resource by its name, its IP address
// or the start of its id, and requests by their key. One that is gone is found while the journal has its requests.
// The other sandboxes are searched if this one has nothing.
func (b Browser) Search(text string) (Found, error) {
	if !mayBeID(text) {
		return Found{}, nil
	}
	found, err := read(b, func(r reader) (Found, error) { return r.search(text) })
	if err == nil && !found.Message {
		err = b.addMentions(&found, text)
	}
	byRequestID := journal.Filter{RequestID: strings.ToLower(text)}
	found.addRequests(b.sandbox.ID, b.sandbox.Journal, byRequestID)
	found.addRequests(b.sandbox.ID, b.sandbox.Journal, journal.Filter{Key: text})
	if err != nil || found.Any() {
		return found, err
	}
	for id, other := range b.sandbox.Manager.Journals() {
		found.addRequests(id, other, byRequestID)
	}
	err = b.addFromAnywhere(&found, text)
	return found, err
}

// addFromAnywhere is addByID in every sandbox.
func (b Browser) addFromAnywhere(f *Found, id string) error {
	holders, err := b.sandbox.Manager.Holding(spellings(id), objectsKnownAs(id), MaxFound)
	for _, holder := range holders {
		_, failure := read(In(holder), func(r reader) (*Found, error) { return f, r.addByID(f, id) })
		if !refusal.NotFound.Matches(failure) && !refusal.IsGoneOrReset(failure) {
			err = cmp.Or(err, failure)
		}
	}
	return err
}

// Any reports whether anything was found.
func (f Found) Any() bool {
	return len(f.Resources)+len(f.Mentions)+len(f.Operations)+len(f.Requests) > 0 || f.Key || f.Message
}

func (r reader) search(text string) (found Found, err error) {
	if err := r.addByID(&found, text); err != nil {
		return found, err
	}
	builtin, err := r.tx.Inspect(text)
	if err != nil {
		return found, err
	}
	if builtin != nil && builtin.Type != objects.Kind.Type && len(found.Resources) == 0 {
		found.Resources = []Brief{{r.sandbox.ID, builtin.Type, builtin.ID, builtin.Name, builtin.Status}}
	}
	if found.Any() {
		return found, nil
	}
	own, ofMock := looseQueries(text)
	for _, query := range ofMock {
		if err := r.addObjectsFound(&found, query); err != nil {
			return found, err
		}
	}
	for _, query := range own {
		if err := r.addResources(&found, query); err != nil {
			return found, err
		}
	}
	one := store.Window{Limit: 1}
	keys, keyErr := r.tx.Store.ListKeys(store.KeyQuery{Window: one, Key: text})
	messages, err := r.tx.Store.MessageDocuments(one, store.Pattern{`{"id":` + quoted(text), ""})
	found.Key = len(keys) > 0
	found.Message = len(messages) > 0
	return found, cmp.Or(keyErr, err)
}

// looseQueries find our own resources, and the mock's objects, by a name, the start of an id or an IP address.
func looseQueries(text string) (own, ofMock []store.ResourceQuery) {
	addMocked := func(q store.ResourceQuery) {
		q.Type = objects.Kind.Type
		q.NotStatus = objects.Removed
		ofMock = append(ofMock, q)
	}
	byName := []store.Pattern{{text}}
	own = append(own, store.ResourceQuery{Names: byName})
	addMocked(store.ResourceQuery{Names: byName})
	if len(text) >= shortestStart {
		own = append(own, store.ResourceQuery{IDLike: []store.Pattern{{strings.ToLower(text), ""}}})
		start := "/" + strings.ToLower(url.PathEscape(text))
		addMocked(store.ResourceQuery{
			IDLike: []store.Pattern{store.Containing(start)}, IDNotLike: store.Pattern{"", start, "/", ""},
		})
	}
	if _, err := netip.ParseAddr(text); err == nil {
		holding := []store.Pattern{store.Containing(quoted(text))}
		for _, resourceType := range topologyTypes {
			own = append(own, store.ResourceQuery{Type: resourceType, DocumentLike: holding})
		}
		addMocked(store.ResourceQuery{DocumentLike: holding})
	}
	return own, ofMock
}

// spellings are an id as it is, and in lower case.
func spellings(id string) []string { return slices.Compact([]string{id, strings.ToLower(id)}) }

// objectsKnownAs finds one of the mock's objects by its path, and by the end of that, in any case.
func objectsKnownAs(id string) store.ResourceQuery {
	query := storedObjects()
	query.IDLike = []store.Pattern{{strings.ToLower(id)}, {"", "/" + strings.ToLower(url.PathEscape(id))}}
	return query
}

// addByID adds the sandbox's resources, objects and operations that have the id.
func (r reader) addByID(f *Found, id string) error {
	for _, spelt := range spellings(id) {
		row, found, err := r.tx.Store.Operation(spelt)
		if found {
			op := FoundOperation{Sandbox: r.sandbox.ID}
			err = json.Unmarshal(row.Document, &op.Operation)
			f.Operations = append(f.Operations, op)
		}
		if err != nil {
			return err
		}
	}
	return cmp.Or(r.addResources(f, store.ResourceQuery{IDs: spellings(id)}), r.addObjectsFound(f, objectsKnownAs(id)))
}

func (r reader) addObjectsFound(f *Found, query store.ResourceQuery) error {
	query.Descending = true
	all, _, err := r.readObjects(query, MaxFound)
	for _, o := range all {
		f.add(o.brief)
	}
	return err
}

func (f *Found) add(brief Brief) {
	if len(f.Resources) < MaxFound && !slices.Contains(f.Resources, brief) {
		f.Resources = append(f.Resources, brief)
	}
}

func (r reader) addResources(f *Found, query store.ResourceQuery) error {
	query.NotType = objects.Kind.Type
	rows, err := r.tx.Store.Briefs(query.In(store.Window{Descending: true, Limit: MaxFound}))
	for _, row := range rows {
		f.add(r.brief(row))
	}
	return err
}

func (f *Found) addRequests(sandbox string, in *journal.Journal, filter journal.Filter) {
	filter.Limit = MaxFound
	for _, e := range in.List(filter) {
		f.Requests = append(f.Requests, FoundRequest{e, sandbox})
	}
}
