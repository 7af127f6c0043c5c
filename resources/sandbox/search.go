package sandbox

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
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/objects"
)

const (
	// MaxFound is how many matches of each kind a search returns.
	MaxFound = 50
	// shortestStart is how much of an id it takes to find it by its start.
	shortestStart = 4
	longestID     = 4 << 10
)

func mayBeID(text string) bool { return text != "" && len(text) <= longestID && store.IsText(text) }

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
func (s *Sandbox) Search(text string) (Found, error) {
	if !mayBeID(text) {
		return Found{}, nil
	}
	found, err := readValue(s, func(tx *core.Tx) (Found, error) { return s.manager.searchIn(tx, text) })
	if err == nil && !found.Message {
		err = s.addMentions(&found, text)
	}
	found.addRequests(s.ID, s.Journal, journal.Filter{RequestID: strings.ToLower(text)})
	found.addRequests(s.ID, s.Journal, journal.Filter{Key: text})
	if err != nil || found.Any() {
		return found, err
	}
	for id, part := range s.manager.allLocals() {
		found.addRequests(id, part.Journal, journal.Filter{RequestID: strings.ToLower(text)})
	}
	return found, s.manager.addFromAnywhere(&found, text)
}

// addFromAnywhere is addByID in every sandbox.
func (m *Manager) addFromAnywhere(f *Found, id string) error {
	holders, err := m.cloud.DB.Store.SandboxesHolding(spellings(id), objectsKnownAs(id), MaxFound)
	for _, holder := range holders {
		row, failure := m.cloud.DB.Sandbox(holder)
		if failure == nil {
			failure = m.cloud.DB.Read(row, func(tx *db.Tx) error { return m.addByID(f, tx, id) })
		}
		if !refusal.IsGoneOrReset(failure) {
			err = cmp.Or(err, failure)
		}
	}
	return err
}

// Any reports whether anything was found.
func (f Found) Any() bool {
	return len(f.Resources)+len(f.Mentions)+len(f.Operations)+len(f.Requests) > 0 || f.Key || f.Message
}

func (m *Manager) searchIn(tx *core.Tx, text string) (found Found, err error) {
	if err := m.addByID(&found, tx.Tx, text); err != nil {
		return found, err
	}
	builtin, err := tx.Inspect(text)
	if err != nil {
		return found, err
	}
	if builtin != nil && builtin.Type != objects.Kind.Type && len(found.Resources) == 0 {
		found.Resources = []Brief{{tx.Sandbox.ID, builtin.Type, builtin.ID, builtin.Name, builtin.Status}}
	}
	if found.Any() {
		return found, nil
	}
	own, mocked := looseQueries(text)
	for _, query := range mocked {
		if err := m.addFoundObjects(&found, tx.Tx, query); err != nil {
			return found, err
		}
	}
	for _, query := range own {
		if err := found.addResources(tx.Tx, query); err != nil {
			return found, err
		}
	}
	one := store.Window{Limit: 1}
	keys, keyErr := tx.Store.ListKeys(store.KeyQuery{Window: one, Key: text})
	messages, err := tx.Store.MessageDocuments(one, store.Pattern{`{"id":` + quoted(text), ""})
	found.Key = len(keys) > 0
	found.Message = len(messages) > 0
	return found, cmp.Or(keyErr, err)
}

// looseQueries find our own resources, and the mock's objects, by a name, the start of an id or an IP address.
func looseQueries(text string) (own, mocked []store.ResourceQuery) {
	mockedBy := func(q store.ResourceQuery) {
		q.Type = objects.Kind.Type
		q.NotStatus = objects.Removed
		mocked = append(mocked, q)
	}
	named := []store.Pattern{{text}}
	own = append(own, store.ResourceQuery{Names: named})
	mockedBy(store.ResourceQuery{Names: named})
	if len(text) >= shortestStart {
		own = append(own, store.ResourceQuery{IDLike: []store.Pattern{{strings.ToLower(text), ""}}})
		start := "/" + strings.ToLower(url.PathEscape(text))
		mockedBy(store.ResourceQuery{IDLike: []store.Pattern{store.Containing(start)}, IDNotLike: store.Pattern{"", start, "/", ""}})
	}
	if _, err := netip.ParseAddr(text); err == nil {
		holding := []store.Pattern{store.Containing(quoted(text))}
		for _, resourceType := range topologyTypes {
			own = append(own, store.ResourceQuery{Type: resourceType, DocumentLike: holding})
		}
		mockedBy(store.ResourceQuery{DocumentLike: holding})
	}
	return own, mocked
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
func (m *Manager) addByID(f *Found, tx *db.Tx, id string) error {
	for _, spelt := range spellings(id) {
		row, found, err := tx.Store.Operation(spelt)
		if found {
			op := FoundOperation{Sandbox: tx.Sandbox.ID}
			err = json.Unmarshal(row.Document, &op.Operation)
			f.Operations = append(f.Operations, op)
		}
		if err != nil {
			return err
		}
	}
	return cmp.Or(f.addResources(tx, store.ResourceQuery{IDs: spellings(id)}), m.addFoundObjects(f, tx, objectsKnownAs(id)))
}

func (m *Manager) addFoundObjects(f *Found, tx *db.Tx, query store.ResourceQuery) error {
	query.Descending = true
	all, _, err := m.readObjects(tx, query, MaxFound)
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

func (f *Found) addResources(tx *db.Tx, query store.ResourceQuery) error {
	query.NotType = objects.Kind.Type
	rows, err := tx.Store.Briefs(query.In(store.Window{Descending: true, Limit: MaxFound}))
	for _, row := range rows {
		f.add(briefIn(tx, row))
	}
	return err
}

func (f *Found) addRequests(sandbox string, in *journal.Journal, filter journal.Filter) {
	filter.Limit = MaxFound
	for _, e := range in.List(filter) {
		f.Requests = append(f.Requests, FoundRequest{e, sandbox})
	}
}
